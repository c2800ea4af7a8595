"""A converted page, in each of the forms that a format may ask for."""

from dataclasses import dataclass
from typing import Any

from ..base.capture import Capture
from ..base.files import json_lines
from ..engine.result import ConvertResult, result_values
from .fields import Fields
from .markdown_files import MarkdownFile


@dataclass
class OutputPage:
    result: ConvertResult
    fields: Fields
    capture: Capture

    def markdown_file(self) -> MarkdownFile:
        return MarkdownFile.of(self.result, self.fields.names, self.capture)

    def values(self) -> dict[str, Any]:
        value_of, names = self.fields.value_of, self.fields.names
        return {name: value_of(key, self.result, self.capture) for key, name in names.items()}

    def chunk_lines(self) -> str:
        return self.fields.chunk_lines(self.result, capture=self.capture)

    def values_line(self) -> str:
        return json_lines([self.values()])

    def result_line(self) -> str:
        return json_lines([result_values(self.result) | self.values()])
