"""All that a crawl's components know of the history. No method raises for the history's sake."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response, TextResponse

from ...conversion import Conversion
from ...mirror.documents import Document
from ...mirror.folder import Mirror
from ...removals import Removals
from ...result import ConvertResult
from ..crawl_processor import CrawlProcessor
from ..sites.site import Site

# Where an item's Markdown comes from: tonight's GET of its page, the page's last good copy, or
# anything else, such as a POST or an error page.
Origin = Enum("Origin", "PAGE LAST_GOOD OTHER")


class Converted(NamedTuple):
    conversion: Conversion
    origin: Origin = Origin.OTHER
    earlier_size: int = 0  # of its Markdown in the last crawl


class Survey(NamedTuple):
    """What the command knows of its crawl, and a Scrapy project does not."""

    starts: Iterable[str]
    covers: Callable[[str], bool]  # whether the crawl would take a URL, if it found it
    has_login: bool


class History:
    """This class keeps nothing: it serves a crawl that has no history. See `KeptHistory`."""

    def __init__(self, processor: CrawlProcessor) -> None:
        self._processor = processor

    def survey(self, survey: Survey) -> None:
        pass

    def keep_starts(self, urls: Iterable[str]) -> None:
        """What lies behind these URLs stays, even on a night that starts elsewhere."""

    def note_start(self, request: Request) -> None:
        pass

    def answered(self, request: Request, response: Response) -> Request | Response:
        """Gives the stored response for a 304."""
        return response

    def failed(self, request: Request, error: BaseException) -> None:
        pass

    def note_links(self, response: Response, links: Iterable[Request | str]) -> None:
        pass

    def note_fault(self, response: Response, reason: str) -> None:
        """The links of this response may be incomplete."""

    def note_learned(self, site: str, removals: Removals) -> None:
        pass

    def remembered(
        self, response: Response, find: Callable[[], list[list[str]]]
    ) -> list[list[str]]:
        """What `find` gave for this very body, so that an unchanged page is not parsed."""
        return find()

    async def convert(self, response: TextResponse, site: Site) -> Converted | None:
        """None for a false answer, such as a wall, where no last good copy can stand in."""
        return Converted(await self._processor.convert(response, site))

    async def pass_over(self, response: Response, *, says_noindex: bool = False) -> None:
        """For a page that gives no item."""

    async def is_wall(self, response: Response) -> bool:
        """It may ask the site for other pages to find out."""
        return False

    def follow(self, mirror: Mirror) -> bool:
        """True if the history takes charge of this mirror, and will close it."""
        return False

    def publish(self, document: Document, origin: Origin, result: ConvertResult | None) -> None:
        """Takes a page for the mirror that it follows."""

    def close(self, reason: str) -> None:
        pass

    def false_answer(self, url: str) -> str | None:
        """What was wrong with this URL's answer. Once it is closed, it has warned of them all."""
        return None
