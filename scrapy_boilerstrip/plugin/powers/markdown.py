"""`BOILERSTRIP_PREFER_MARKDOWN`: asks each site for its own Markdown."""

from scrapy import Request

from ...inputs.download import ACCEPT_MARKDOWN
from ..extension import Component
from ..nightly.requests import is_for_page, is_probe


class PreferMarkdownMiddleware(Component):
    """It comes before Scrapy's default headers, so an `Accept` of the spider's own stays."""

    def process_request(self, request: Request) -> None:
        if is_for_page(request) or is_probe(request):
            request.headers.setdefault("Accept", ACCEPT_MARKDOWN)
