"""What a crawl's components may ask of the history, or tell it. A broken history never raises."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response, TextResponse

from ...base.removals import Removals
from ...engine.conversion import Conversion
from ...history.night_run import NightRun
from ...sites.site import Site
from ..support.crawl_processor import CrawlProcessor

# Where an item's Markdown comes from: tonight's GET of its page, the page's last good copy, or
# anything else, such as a POST or an error page.
Provenance = Enum("Provenance", "PAGE LAST_GOOD OTHER")


class Converted(NamedTuple):
    conversion: Conversion
    provenance: Provenance = Provenance.OTHER
    earlier_size: int = 0  # of its Markdown in the last crawl


class History:
    """This class keeps nothing: it serves a crawl that has no history. See `KeptHistory`."""

    def __init__(self, processor: CrawlProcessor) -> None:
        self._processor = processor
        self.night_run: NightRun | None = None

    def survey(self, covers: Callable[[str], bool], *, has_login: bool) -> None:
        """What only the command knows. `covers` says if it would take a URL that it found."""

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

    def close(self, reason: str) -> None:
        pass

    def false_answer(self, url: str) -> str | None:
        """What was wrong with this URL's answer. Once it is closed, it has warned of them all."""
        return None
