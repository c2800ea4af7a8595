"""What the modules of the compiled build must avoid. `.ci/run` runs the tests on that build."""

import os
import tomllib
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from .crawling import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
HOT_FILES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["mypyc"]["include"]


def file_of(name):
    return Path(import_module(name.strip("/").removesuffix(".py").replace("/", ".")).__file__)


@pytest.mark.parametrize("name", HOT_FILES)
def test_no_cached_property(name):
    """mypyc would make it a plain property, without a word."""
    source = file_of(name).with_name(Path(name).name)
    assert "cached_property" not in source.read_text(encoding="utf-8")


@pytest.mark.skipif("TESTS_NEED_COMPILED" not in os.environ, reason="for the compiled build")
def test_each_is_compiled():
    assert all(file_of(name).name.endswith(tuple(EXTENSION_SUFFIXES)) for name in HOT_FILES)
