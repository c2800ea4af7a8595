"""Keeps the modules of `base/` and `engine/` importable without their top folder.

Pickles of earlier releases, as in a paused job, name them so.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_PACKAGE = __name__.partition(".")[0]
_FOLDERS = ("base", "engine")


class EarlierNames:
    """A finder and a loader for `sys.meta_path`. It is asked only for what no other has found."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name.rpartition(".")[0] != _PACKAGE:
            return None
        folders = [str(Path(__file__).parents[1] / folder) for folder in _FOLDERS]
        if PathFinder.find_spec(name, folders) is None:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        """Gives all the names at once, or a module inside a folder would be loaded twice."""
        for last_step in ("engine.conversion", "engine.markdown.converter"):
            import_module(f"{_PACKAGE}.{last_step}")
        prefixes = tuple(f"{_PACKAGE}.{folder}." for folder in _FOLDERS)
        del sys.modules[placeholder.__name__]
        for name, module in list(sys.modules.items()):
            if name.startswith(prefixes):
                sys.modules.setdefault(f"{_PACKAGE}.{name.split('.', 2)[-1]}", module)
        weighing = sys.modules[f"{_PACKAGE}.engine.metadata.weighing"]
        sys.modules[f"{_PACKAGE}.metadata.reading"] = weighing
        sys.modules.setdefault(placeholder.__name__, placeholder)
