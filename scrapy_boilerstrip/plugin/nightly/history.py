"""What a crawl's components may ask of the history, or tell it. A broken history never raises."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import NamedTuple

from scrapy import Request
from scrapy.http import Response, TextResponse

from ...base.identity import url_key
from ...base.removals import Removals
from ...engine.conversion import Conversion
from ...engine.result import ConvertResult
from ...history.decision import SAYS_NOT_FOUND
from ...history.night_run import NightRun
from ...sites.site import Site
from ..support.crawl_processor import CrawlProcessor
from ..support.not_found import NotFoundPages

# Where an item's Markdown comes from: tonight's GET of its page, the page's last good copy, or
# anything else, such as a POST or an error page.
Provenance = Enum("Provenance", "PAGE LAST_GOOD OTHER")


class Converted(NamedTuple):
    conversion: Conversion
    provenance: Provenance = Provenance.OTHER
    earlier_size: int = 0  # of its Markdown in the last crawl


class History:
    """This class keeps nothing: it serves a crawl that has no history. See `KeptHistory`."""

    def __init__(self, processor: CrawlProcessor, not_found: NotFoundPages | None) -> None:
        self._processor = processor
        self._not_found = not_found
        self._missing: set[str] = set()  # the keys of pages that said "not found"
        self.night_run: NightRun | None = None

    def survey(self, covers: Callable[[str], bool], *, has_login: bool) -> None:
        """What only `SiteSpider` knows. `covers` says if it would take a URL that it found."""

    def keep_starts(self, urls: Iterable[str]) -> None:
        """What lies behind these URLs stays, even on a night that starts elsewhere."""

    def note_start(self, request: Request) -> None:
        if self._not_found is not None:
            self._not_found.note_start(request.url)

    def restored(self, request: Request, response: Response) -> Request | Response:
        """Gives the stored response for a 304."""
        return response

    def answered(self, request: Request, response: Response) -> None:
        pass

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
        conversion = await self._processor.convert(response, site)
        if await self._says_not_found(response, site, conversion.result):
            self._missing.add(url_key(response.url))
            return None
        return Converted(conversion)

    async def pass_over(self, response: Response, *, says_noindex: bool = False) -> None:
        """For a page that gives no item."""

    async def is_wall(self, response: Response) -> bool:
        """It may ask the site for other pages to find out."""
        return False

    def unlinked(self) -> list[str]:
        """The keys of the pages to which no link would lead, if the crawl ended now."""
        return []

    def close(self, reason: str) -> None:
        pass

    def knows_page(self, url: str) -> bool:
        """Whether an earlier night found a page there."""
        return False

    def false_answer(self, url: str) -> str | None:
        """What was wrong with this URL's answer. Once it is closed, it has warned of them all."""
        return SAYS_NOT_FOUND if url_key(url) in self._missing else None

    async def _says_not_found(
        self, response: TextResponse, site: Site, result: ConvertResult
    ) -> bool:
        async def convert(other: TextResponse) -> ConvertResult:
            options = self._processor.options_for(response, site)
            return (await self._processor.trial(other, options)).result

        pages = self._not_found
        return pages is not None and await pages.includes(response, result, convert)
