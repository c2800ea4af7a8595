"""Writes the results of `convert` and `get`: to standard output, to a file or into a folder."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from ..base.capture import NO_CAPTURE, Capture
from ..base.errors import UsageError
from ..base.file_names import folded
from ..engine.documents.kinds import KIND_OF_SUFFIX
from ..engine.result import ConvertResult
from ..output.containers import ContainerFile, check_installed
from ..output.fields import Fields
from ..output.formats import PAGE_FORMATS, SITE_FORMATS, container_named_by, format_named_by
from ..output.markdown_files import MarkdownFile, front_matter_facts
from ..output.page import OutputPage
from .chosen import added_fields, given
from .paths import STANDARD_OUTPUT, is_folder, write_output
from .terminal import about, complain

_FORMATS = SITE_FORMATS | PAGE_FORMATS
_NAMES_IN_JSON = {"markdown": "content"}


class Results:
    """A file is written when its `with` block ends."""

    def __init__(self, output: str | None, chosen: dict[str, Any]) -> None:
        """It takes its own flags out of `chosen`."""
        kind, has_chunks = chosen.pop("kind"), chosen.pop("chunks")
        sizes = given({name: chosen.pop(name) for name in ("chunk_size", "chunk_overlap")})
        self._fields = Fields(names=added_fields(chosen), **(sizes if has_chunks else {}))
        self._output = None if output == STANDARD_OUTPUT else output
        suffix = Path(output or "").suffix.lower().replace(".jsonl", ".json")
        self._container = container_named_by(output) if output and not is_folder(output) else None
        self._named = "json" if self._container else format_named_by(suffix, PAGE_FORMATS)
        self._kind = "chunks" if has_chunks else kind or self._named or "markdown"
        if self._container and self._kind not in ("json", "chunks"):
            raise UsageError(f"a {self._container} file cannot hold --format {kind}")
        check_installed(self._container)
        self._container_file: ContainerFile | None = None
        self._open_files = ExitStack()
        self._taken: set[str] = set()
        self._for_one_file: list[str] = []
        self.are_several = False  # pages were asked for
        self.count = 0

    def add(
        self, name: str, relative: Path, result: ConvertResult, capture: Capture = NO_CAPTURE
    ) -> None:
        """`name` is what messages call the page, and `relative` its place in a folder."""
        for warning in result.warnings:
            complain(about(name, warning), "warning")
        self.count += 1
        text = self._text_of(name, OutputPage(result, self._fields, capture))
        if not (text or self._container):  # an empty page has no chunks
            return
        if folder := self._folder():
            write_output(str(self._free_path(folder, relative, name)), text)
        elif self._output and self._container:
            if self._container_file is None:
                file = ContainerFile(
                    Path(self._output), self._container, self._kind, _NAMES_IN_JSON
                )
                self._container_file = self._open_files.enter_context(file)
            self._container_file.write(text.encode(errors="replace"))
        elif self._output:
            self._for_one_file.append(text)
        else:
            write_output(None, text)

    def spare(self, path: Path) -> None:
        """No result will be written to this file."""
        self._taken.add(folded(str(path.resolve())))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self._open_files.__exit__(*failure)
        if self._for_one_file and not any(failure):
            write_output(self._output, "".join(self._for_one_file))

    def _text_of(self, name: str, page: OutputPage) -> str:
        result = page.result
        is_joined = self.are_several and not self._folder()
        if self._kind == "markdown" and (self._fields.names or is_joined):
            more = front_matter_facts(result, self._fields.names, page.capture)
            url = result.url or name
            text = MarkdownFile(
                url, result.content, result.title, result.lang, metadata=more
            ).text()
        else:
            text = _FORMATS[self._kind].text_of(page)
        return f"{text}\n" if is_joined and self._kind in ("markdown", "text") else text

    def _folder(self) -> Path | None:
        if not self._output:
            return None
        is_by_default = self.are_several and not self._named
        return Path(self._output) if is_by_default or is_folder(self._output) else None

    def _free_path(self, folder: Path, relative: Path, name: str) -> Path:
        """Beside a document, the same name with `.md` is likely the user's own file."""
        suffix, own = _FORMATS[self._kind].suffix, folder / relative
        is_beside = KIND_OF_SUFFIX.get(own.suffix.lower()) and own.resolve() == Path(name).resolve()
        stem = own.name if is_beside else own.stem
        path, number = own.with_name(stem + suffix), 1
        while folded(str(path.resolve())) in self._taken:
            number += 1
            path = own.with_name(f"{stem}-{number}{suffix}")
        self.spare(path)
        return path
