from .conversion import convert
from .learning.learner import learn
from .options import ConvertOptions, LearnOptions
