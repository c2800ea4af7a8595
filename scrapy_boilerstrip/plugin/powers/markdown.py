"""`BOILERSTRIP_PREFER_MARKDOWN`: asks each site for its own Markdown."""

import logging

from scrapy import Request
from scrapy.http import Response

from ...inputs.download import ACCEPT_MARKDOWN
from ..extension import Component
from ..nightly.requests import is_for_page, is_probe

logger = logging.getLogger(__name__)

_NO_MENUS = "%s came as Markdown, in which a spider that looks for links in HTML finds none"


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
