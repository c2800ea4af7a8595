"""The chances and sizes at which a verdict turns."""

from ...base.favors import Favor

# Under a half, since losing content is worse than keeping boilerplate.
KEEP = 0.42
# Under this, a region of a learned site is not even read, so no `favor` can bring it back.
HOPELESS = 0.15
THRESHOLDS: dict[Favor, float] = {"recall": HOPELESS, "balanced": KEEP, "precision": 0.8}
# From this many characters, text outside links is a sentence and not a label.
SENTENCE = 40
