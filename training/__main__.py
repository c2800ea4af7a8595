"""`make model`: trains the weights, then scores those of each fold."""

import argparse
from pathlib import Path

from . import card, figures

# Not defined here, as spawned processes cannot import a package's `__main__`.
from .weights import make_tables, train

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sites/, wcxb-dev and passages")
    folder = parser.parse_args().data
    make_tables(folder)
    train()
    card.write()
    figures.write(folder, ["sites", "disguised", "versioned", "single"])
