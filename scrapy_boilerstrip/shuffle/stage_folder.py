"""The folder that a stage writes, with one file for each of its tasks."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ..base.errors import RemovalsError
from .task_file import Entry, TaskFile, share_of, write_entries


class StageFolder:
    def __init__(self, folder: Any, kind: str) -> None:
        """`folder` is an fsspec file system whose root is the folder; `kind` ends each name."""
        self._folder = folder
        self._kind = kind
        self._name_pattern = re.compile(rf"\d{{5,}}-of-(?P<tasks>\d{{5,}})\.{kind}")
        self._sizes: dict[str, int] = {}
        self._files: dict[int, TaskFile] = {}

    def write(self, rank: int, tasks: int, entries: Iterable[Entry], sites: int) -> None:
        with self._folder.open(self._name(rank, tasks), "wb") as file:
            write_entries(file, entries, sites)
        if rank == 0:
            # A run with another number of tasks has left files that none of ours replaces.
            for name in self._listed():
                if self._tasks_in(name) != tasks:
                    self._folder.rm_file(name)

    def check_whole(self) -> None:
        """Call this before reading. With a file missing, the result would silently differ."""
        sizes = self._listed()
        where = self._folder.path
        runs = sorted({self._tasks_in(name) for name in sizes})
        if not runs:
            raise RemovalsError(f"{where} has no {self._kind}: run the stage that writes them")
        if len(runs) > 1:
            raise RemovalsError(
                f"{where} has {self._kind} of runs with {' and '.join(map(str, runs))} tasks: "
                "run the stage that writes them again, with a new logging_dir"
            )
        (tasks,) = runs
        if len(sizes) != tasks:
            raise RemovalsError(
                f"{where} has the {self._kind} of only {len(sizes)} of {tasks} tasks: "
                "finish the stage that writes them"
            )
        self._sizes = sizes

    def share(self, rank: int, shares: int) -> Iterator[Entry]:
        """From every file, the entries of that share of the sites."""
        for writer in range(len(self._sizes)):
            yield from self._file(writer).share(rank, shares)

    def value_of(self, key: bytes) -> bytes | None:
        """For a stage in which each task wrote its own share of the sites."""
        return self._file(share_of(key, len(self._sizes))).value_of(key)

    def _file(self, rank: int) -> TaskFile:
        if rank not in self._files:
            name = self._name(rank, len(self._sizes))
            path = f"{self._folder.path}/{name}"
            self._files[rank] = TaskFile(path, self._sizes[name], partial(self._read, name))
        return self._files[rank]

    def _read(self, name: str, start: int, end: int) -> bytes:
        return bytes(self._folder.cat_file(name, start=start, end=end))

    def _listed(self) -> dict[str, int]:
        """The size of each file. An earlier stage in this process may have cached a listing."""
        self._folder.fs.invalidate_cache()
        found = self._folder.find("", maxdepth=1, detail=True)
        return {name: found[name]["size"] for name in filter(self._name_pattern.fullmatch, found)}

    def _name(self, rank: int, tasks: int) -> str:
        return f"{rank:05d}-of-{tasks:05d}.{self._kind}"

    def _tasks_in(self, name: str) -> int:
        return int(self._name_pattern.sub(r"\g<tasks>", name))
