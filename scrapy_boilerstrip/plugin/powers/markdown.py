"""`BOILERSTRIP_PREFER_MARKDOWN`: asks each site for its own Markdown."""

import logging

from scrapy import Request
from scrapy.http import Response

from ...base.identity import without_query
from ...engine.documents.kinds import Kind, kind_by_label
from ...inputs.download import ACCEPT_HTML, ACCEPT_MARKDOWN, NO_MARKDOWN_STATUSES
from ..extension import Component
from ..nightly.requests import is_for_page, is_probe
from ..support.responses import REDIRECT_STATUSES

logger = logging.getLogger(__name__)

_NO_MENUS = "%s came as Markdown, in which a spider that looks for links in HTML finds none"
_WAS_UNFILTERED = "boilerstrip_was_unfiltered"  # in the meta of a request that asks again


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
            if response.status in REDIRECT_STATUSES:
                request.headers["Accept"] = ACCEPT_MARKDOWN
            return response
        wanted_markdown = request.headers.get("Accept") == ACCEPT_MARKDOWN.encode()
        if not (wanted_markdown and self._may_have_html(request, response)):
            return response
        again = request.replace(dont_filter=True)
        again.headers["Accept"] = ACCEPT_HTML
        again.meta[_WAS_UNFILTERED] = request.dont_filter
        return again

    def _may_have_html(self, request: Request, response: Response) -> bool:
        if response.status not in REDIRECT_STATUSES:
            return response.status in NO_MARKDOWN_STATUSES
        return self._extension.history.knows_page(request.url) or not _may_sign_in(
            request, response
        )


def _may_sign_in(request: Request, redirect: Response) -> bool:
    """Such a link may work only once, so it must not be asked for again."""
    target = (redirect.headers.get("Location") or b"").decode("latin-1")
    if kind_by_label(without_query(target)) is Kind.MARKDOWN:
        return False
    is_start, has_query = bool(request.meta.get("is_start_request")), "?" in request.url
    sets_cookie = b"Set-Cookie" in redirect.headers
    return (is_start and has_query) or (sets_cookie and (is_start or has_query))
