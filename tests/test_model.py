"""The shipped weights, and the means to train them again."""

import json
import re
import subprocess
import sys
from collections import Counter
from importlib.resources import files

import numpy as np
from parsel import Selector

from training.card import CARD, card
from training.made.sites import made_site
from training.probe import feature_probe

from .crawling import ROOT

WEIGHTS = files("scrapy_boilerstrip.engine.content.model").joinpath("weights.npz")


def test_the_weights_match_the_features():
    with WEIGHTS.open("rb") as file:
        stored = np.load(file, allow_pickle=False)["probe"]
    np.testing.assert_allclose(feature_probe(), stored, atol=1e-3, err_msg="run `make model`")


def test_the_card_lists_the_features():
    assert CARD.read_text(encoding="utf-8") == card(), "run `python -m training.card`"


def runs_of_words(text, length=4):
    words = re.findall(r"[^\W\d_]+", text.lower())
    return set(zip(*(words[start:] for start in range(length)), strict=False))


def test_no_wording_of_a_test_is_trained_on():
    """Common words meet by chance, so a run counts only if several sites have it."""
    tests = (path for path in ROOT.glob("tests/**/*") if path.suffix in (".py", ".json"))
    tested = runs_of_words(" ".join(path.read_text(encoding="utf-8") for path in tests))
    sites = Counter()
    for seed in range(200):
        text = Selector(text=made_site(seed).pages[0].html).xpath("//text()").getall()
        sites.update(set().union(*map(runs_of_words, text)) & tested)
    assert [run for run, count in sites.items() if count > 1] == []


def test_the_weights_are_small():
    assert len(WEIGHTS.read_bytes()) < 1_000_000


def test_the_data_is_rebuilt_from_a_git_repository(tmp_path):
    repository = tmp_path / "owner" / "site"
    repository.mkdir(parents=True)

    def git(*arguments):
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        return subprocess.check_output(["git", *who, *arguments], cwd=repository, text=True)

    git("init", "--quiet")
    commits = []
    for text in ("<p>As labelled</p>", "<p>Changed since</p>"):
        (repository / "a b.html").write_text(text)
        git("add", ".")
        git("commit", "--quiet", "-m", "Edit")
        commits.append(git("rev-parse", "HEAD").strip())
    labels = {
        "source": {"type": "github", "repo": "owner/site", "commit": commits[0]},
        "pages": [{"file": "pages/000.html", "source_path": "a b.html"}],
    }
    (tmp_path / "site.json").write_text(json.dumps(labels))
    options = ["--labels", tmp_path, "--git-host", tmp_path.as_uri()]
    subprocess.run(
        [sys.executable, "-m", "training.fetch", tmp_path, *options], cwd=ROOT, check=True
    )
    assert (tmp_path / "sites/site/pages/000.html").read_text() == "<p>As labelled</p>"
