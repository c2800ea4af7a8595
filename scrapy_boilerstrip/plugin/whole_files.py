"""Stores a Parquet or a compressed feed under its name only once it is whole."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.misc import build_from_crawler, load_object

from ..base.files import Replacement, has_content, is_device_or_pipe
from ..output.containers import check_can_add
from ..output.formats import Container
from .settings import FORMATS_OF_CHUNKS


class FeedFile(Replacement):
    """Tells the exporter which rows to start with, and learns from it whether all went well."""

    earlier: Path | None = None
    is_finished = False
    has_failed = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            self.has_failed = True
            raise


def container_of(uri: str, feed: Mapping[str, Any], settings: BaseSettings) -> Container | None:
    """None also where a project has an exporter of its own for the format."""
    format_name = feed.get("format") or Path(uri).suffix.removeprefix(".")
    exporter = settings.getdict("FEED_EXPORTERS").get(format_name)
    chosen = feed.get("item_export_kwargs", {}).get("container")
    container = chosen or (exporter and getattr(load_object(exporter), "container", None))
    return container if isinstance(container, Container) else None


class WholeFileStorage(FileFeedStorage):
    """Scrapy's own would append to the bytes of a Parquet file, which ruins it."""

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any]
    ) -> Self | FileFeedStorage:
        plain = build_from_crawler(FileFeedStorage, crawler, uri, feed_options=feed_options)
        container = container_of(uri, feed_options, crawler.settings)
        if not container or "postprocessing" in feed_options or is_device_or_pipe(Path(plain.path)):
            return plain
        storage = cls(uri, feed_options=feed_options)
        # With a placeholder, this runs once the crawl has started, and would cost the other feeds.
        keys = list(map(str, crawler.settings.getdict("FEEDS")))
        if uri in keys or Path(plain.path) in (Path(key).absolute() for key in keys):
            is_of_chunks = feed_options.get("format") in FORMATS_OF_CHUNKS
            format_name = "chunks" if is_of_chunks else "jsonlines"
            check_can_add(storage._file_to_add_to(), container, format_name)
        return storage

    def open(self, spider: Spider) -> IO[bytes]:
        path = Path(self.path).resolve()
        if self.write_mode == "xb" and path.exists():
            raise FileExistsError(self.path)
        file = FeedFile(path)
        file.earlier = self._file_to_add_to()
        return file

    def store(self, file: IO[bytes]) -> None:
        assert isinstance(file, FeedFile)
        with file:
            if file.has_failed or not file.is_finished:
                raise OSError(f"{self.path} is left as it was, since not all could be written")
            file.commit()

    def _file_to_add_to(self) -> Path | None:
        path = Path(self.path)
        return path if self.write_mode == "ab" and has_content(path) else None
