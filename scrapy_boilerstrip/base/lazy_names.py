"""Imports a package's public names only when they are first used."""

import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any


def load_name(package: str, name: str, homes: Mapping[str, str]) -> Any:
    """For a package's `__getattr__`. `homes` has each module with its names, between spaces."""
    for home, names in homes.items():
        if name in names.split():
            value = getattr(import_module(home, package), name)
            setattr(sys.modules[package], name, value)
            return value
    raise AttributeError(f"module {package!r} has no attribute {name!r}")
