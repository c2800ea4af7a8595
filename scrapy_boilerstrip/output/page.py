"""A converted page, in each of the forms that a format may ask for."""

from dataclasses import dataclass
from typing import Any

from ..base.files import json_lines
from ..engine.result import ConvertResult, result_json
from .fields import Fields
from .markdown_files import MarkdownFile


@dataclass
class OutputPage:
    result: ConvertResult
    fields: Fields

    def markdown_file(self) -> MarkdownFile:
        return MarkdownFile.of(self.result, self.fields.names)

    def values(self) -> dict[str, Any]:
        names = self.fields.names
        return {name: self.fields.value_of(key, self.result) for key, name in names.items()}

    def chunk_lines(self) -> str:
        return self.fields.chunk_lines(self.result)

    def values_line(self) -> str:
        return json_lines([self.values()])

    def result_line(self) -> str:
        return f"{result_json(self.result)}\n"
