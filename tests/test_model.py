"""The shipped weights, and the means to train them again."""

import json
import subprocess
import sys
from importlib.resources import files

import numpy as np

from training.probe import feature_probe

from .crawling import ROOT

WEIGHTS = files("scrapy_boilerstrip.engine.content").joinpath("weights.npz")


def test_the_weights_match_the_features():
    with WEIGHTS.open("rb") as file:
        stored = np.load(file, allow_pickle=False)["probe"]
    np.testing.assert_allclose(feature_probe(), stored, atol=1e-3, err_msg="run `make model`")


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
