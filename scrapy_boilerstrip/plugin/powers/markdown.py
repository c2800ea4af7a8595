"""`BOILERSTRIP_PREFER_MARKDOWN`: asks each site for its own Markdown."""

import logging

from scrapy import Request
from scrapy.http import Response

from ...inputs.download import ACCEPT_HTML, ACCEPT_MARKDOWN, NO_MARKDOWN_STATUSES
from ..extension import Component
from ..nightly.requests import is_for_page, is_probe

logger = logging.getLogger(__name__)

_NO_MENUS = "%s came as Markdown, in which a spider that looks for links in HTML finds none"
_WAS_UNFILTERED = "boilerstrip_was_unfiltered"  # in the meta of a request that asks again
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

    Some sites answer 404 where they have no Markdown. Others redirect to it, and there is no way
    back from there to the page's menus.
    """

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if _WAS_UNFILTERED in request.meta:
            # Scrapy makes a redirect from this request, which must be as the first would have made.
            request.dont_filter = request.meta.pop(_WAS_UNFILTERED)
            if _is_redirect(response):
                request.headers["Accept"] = ACCEPT_MARKDOWN
            return response
        wanted_markdown = request.headers.get("Accept") == ACCEPT_MARKDOWN.encode()
        if not (wanted_markdown and _may_have_html(request, response)):
            return response
        again = request.replace(dont_filter=True)
        again.headers["Accept"] = ACCEPT_HTML
        again.meta[_WAS_UNFILTERED] = request.dont_filter
        return again


def _may_have_html(request: Request, response: Response) -> bool:
    if not _is_redirect(response):
        return response.status in NO_MARKDOWN_STATUSES
    # A link that signs the crawl in may work only once.
    may_hold_a_token = "?" in request.url or request.meta.get("is_start_request")
    return not (may_hold_a_token and b"Set-Cookie" in response.headers)


def _is_redirect(response: Response) -> bool:
    return response.status in _REDIRECT_STATUSES
