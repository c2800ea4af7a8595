"""Parquet, with one schema for pages and one for chunks, whatever fields a run asks for."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..base.errors import OptionError
from ..base.options import MIB
from ..engine.result import METADATA_FIELDS
from .fields import DATASET_FIELDS

# A row group ends at whichever comes first. Only one is in memory.
_GROUP_ROWS = 1000
_GROUP_BYTES = 16 * MIB
_EXTRA = "extra"  # the column for all that fits no other, as a JSON object
_AS_JSON = ("json_ld", "meta", "link")  # their keys differ from page to page
_INTEGERS = range(-(2**63), 2**63)


def _texts(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, pa.string())


_TEXT_LIST = pa.list_(pa.string())
_RESOURCES = pa.list_(pa.struct(_texts("url", "title", "type")))
_CHUNK = _texts("text") | {"heading_path": _TEXT_LIST} | _texts("url", "id", "uuid", "context")
_FACTS = _texts(
    "title",
    "lang",
    "canonical_url",
    *(name for name in METADATA_FIELDS if name not in _AS_JSON),
    "content_hash",
    *DATASET_FIELDS,
)
_PAGE_COLUMNS = {
    **_texts("markdown", "url"),
    **_FACTS,
    **_texts("description", "text", "html", *_AS_JSON),
    "word_count": pa.int64(),
    "warnings": _TEXT_LIST,
    "links": _RESOURCES,
    "images": _RESOURCES,
    "chunks": pa.list_(pa.struct(_CHUNK)),
}
_CHUNK_COLUMNS = _CHUNK | _texts("page_url") | _FACTS


class ParquetPacker:
    def __init__(
        self, file: IO[bytes], format_name: str, names: Mapping[str, str], earlier: Path | None
    ) -> None:
        is_of_chunks = format_name == "chunks"
        self._types = _CHUNK_COLUMNS if is_of_chunks else _PAGE_COLUMNS
        self._schema = pa.schema(self._types | _texts(_EXTRA))
        renamed = {} if is_of_chunks else {name: key for key, name in names.items()}
        # A field that was given another name leaves its column to no other field.
        self._columns = {key: key for key in self._types if key not in renamed.values()} | renamed
        self._rows: list[dict[str, Any]] = []
        self._size = 0
        # Statistics would keep two whole pages of each group in memory, for the file's end.
        self._writer = pq.ParquetWriter(
            file, self._schema, compression="zstd", write_statistics=False, use_dictionary=False
        )
        if earlier is not None:
            with pq.ParquetFile(earlier) as source:
                for group in range(source.num_row_groups):
                    self._writer.write_table(source.read_row_group(group))

    def write(self, data: bytes) -> None:
        for line in data.splitlines():
            self._rows.append(self._row_of(json.loads(line)))
            self._size += len(line)
            if len(self._rows) >= _GROUP_ROWS or self._size >= _GROUP_BYTES:
                self._end_group()

    def close(self) -> None:
        try:
            self._end_group()
        finally:
            self._writer.close()

    def _end_group(self) -> None:
        rows, self._rows, self._size = self._rows, [], 0
        if rows:
            self._writer.write_table(pa.Table.from_pylist(rows, self._schema))

    def _row_of(self, values: dict[str, Any]) -> dict[str, Any]:
        row, extra = {}, {}
        for name, value in values.items():
            column = self._columns.get(name)
            if column in _AS_JSON and value is not None:
                value = _json(value)
            if column in self._types and _fits(value, self._types[column]):
                row[column] = value
            else:
                extra[name] = value
        return row | {_EXTRA: _json(extra) if extra else None}


def check_columns(path: Path, format_name: str) -> None:
    columns = _CHUNK_COLUMNS if format_name == "chunks" else _PAGE_COLUMNS
    try:
        is_ours = pq.read_schema(path).equals(pa.schema(columns | _texts(_EXTRA)))
    except (OSError, pa.ArrowException):
        is_ours = False
    if not is_ours:
        raise OptionError(f"cannot add rows to {path}, as it is no Parquet file with these columns")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _fits(value: object, kind: Any) -> bool:
    """pyarrow would take a string for a list of its letters, and drop a struct's unknown keys."""
    if value is None:
        return True
    if isinstance(value, list):
        return pa.types.is_list(kind) and all(_fits(each, kind.value_type) for each in value)
    if isinstance(value, dict):
        types = {each.name: each.type for each in kind} if pa.types.is_struct(kind) else None
        return types is not None and all(n in types and _fits(value[n], types[n]) for n in value)
    if isinstance(value, str):
        return bool(pa.types.is_string(kind))
    return type(value) is int and value in _INTEGERS and pa.types.is_integer(kind)
