"""`BOILERSTRIP_PREFER_MARKDOWN`: asks each site for its own Markdown."""

import logging

from scrapy import Request
from scrapy.http import Response

from ...engine.documents.kinds import kind_by_label
from ...inputs.download import ACCEPT_MARKDOWN, NO_MARKDOWN_STATUSES
from ..extension import Component
from ..nightly.requests import is_for_page, is_probe
from ..support.responses import for_html

logger = logging.getLogger(__name__)

_NO_MENUS = "%s came as Markdown, in which a spider that looks for links in HTML finds none"
_REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class PreferMarkdownMiddleware(Component):
    """It comes before Scrapy's default headers, so an `Accept` of the spider's own stays."""

    _has_warned = False

    def process_request(self, request: Request) -> None:
        if is_for_page(request) or is_probe(request):
            request.headers.setdefault("Accept", ACCEPT_MARKDOWN)

    def process_response(self, request: Request, response: Response) -> Response:
        documents = self._extension.documents
        if documents.was_negotiated(response) and not documents.are_menus_fetched:
            self._extension.history.note_fault(response, "")  # so no page is removed as unlinked
            if not self._has_warned:
                self._has_warned = True
                logger.warning(_NO_MENUS, response.url)
        return response


class HtmlFallbackMiddleware(Component):
    """A page is gone, or has moved, only if its HTML has. It comes before Scrapy's redirects.

    Some sites answer 404 where they have no Markdown. Others redirect to a file of Markdown,
    which does not lead back to the page's menus.
    """

    async def process_response(self, request: Request, response: Response) -> Response:
        wanted_markdown = request.headers.get("Accept") == ACCEPT_MARKDOWN.encode()
        is_redirect = response.status in _REDIRECT_STATUSES
        is_in_doubt = is_redirect or response.status in NO_MARKDOWN_STATUSES
        if not (wanted_markdown and is_in_doubt) or kind_by_label(request.url):
            return response
        assert self._crawler.engine is not None
        page = await self._crawler.engine.download_async(for_html(request))
        page.request = None  # Scrapy then ties it to the spider's request
        return page
