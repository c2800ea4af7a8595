"""`BOILERSTRIP_PREFER_MARKDOWN`: asks each site for its own Markdown."""

import logging

from scrapy import Request
from scrapy.http import Response

from ...base.identity import without_query
from ...engine.documents.kinds import Kind, kind_by_label
from ...inputs.download import ACCEPT_HTML, ACCEPT_MARKDOWN, NO_MARKDOWN_STATUSES
from ..extension import Component
from ..nightly.requests import is_for_page, is_probe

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

    Some sites answer 404 where they have no Markdown. Others redirect to a file of Markdown,
    which does not lead back to the page's menus.
    """

    def process_response(self, request: Request, response: Response) -> Request | Response:
        # Scrapy makes a redirect from this request, and that one must be filtered as usual.
        request.dont_filter = request.meta.pop(_WAS_UNFILTERED, request.dont_filter)
        wanted_markdown = request.headers.get("Accept") == ACCEPT_MARKDOWN.encode()
        if not (wanted_markdown and _has_no_markdown(response)):
            return response
        again = request.replace(dont_filter=True)
        again.headers["Accept"] = ACCEPT_HTML
        again.meta[_WAS_UNFILTERED] = request.dont_filter
        return again


def _has_no_markdown(response: Response) -> bool:
    target = (response.headers.get("Location") or b"").decode("latin-1")
    path = without_query(target)
    is_sent_to_a_file = kind_by_label(path) is Kind.MARKDOWN and not kind_by_label(response.url)
    return is_sent_to_a_file or response.status in NO_MARKDOWN_STATUSES
