"""`python -m training.ablations DATA KIND...` writes its results beside the other figures."""

import argparse
from pathlib import Path

from .. import figures, weights
from . import corrections, features

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kinds", nargs="+", choices=("features", "corrections"))
    arguments = parser.parse_args()
    if "features" in arguments.kinds:
        weights.make_tables(arguments.data)
        figures.store("without features", features.losses())
    if "corrections" in arguments.kinds:
        figures.store("without corrections", corrections.scores(arguments.data))
