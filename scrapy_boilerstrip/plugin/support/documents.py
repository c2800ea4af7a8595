"""Says which documents a crawl takes, and turns their responses into pages."""

from scrapy import Request
from scrapy.http import Response

from ...base.addresses import is_plainly_a_file
from ...engine.documents.conversion import readable_kinds
from ...engine.documents.kinds import TEXT_KINDS, Kind, kind_by_label, may_be_document
from ..options import Powers
from .responses import (
    START_URL,
    DocumentResponse,
    TextDocumentResponse,
    document_of,
    is_opted_out,
    is_successful,
    is_whole,
)
from .sitemaps import answers_for_llms_txt, sitemap_in


class Documents:
    def __init__(self, powers: Powers) -> None:
        self.kinds = set(readable_kinds() if powers.documents else ())
        self._prefers_markdown = powers.prefer_markdown
        self.are_menus_fetched = False  # the spider asks for the HTML of negotiated Markdown too
        if powers.prefer_markdown:
            self.kinds.add(Kind.MARKDOWN)

    def is_worth_fetching(self, url: str) -> bool:
        return not is_plainly_a_file(url) or kind_by_label(url) in self.kinds

    def is_worth_reading(self, url: str, content_type: str) -> bool:
        """For an answer that is no HTML, when only its headers have come."""
        if not (self.kinds and may_be_document(content_type)):
            return False
        kind = kind_by_label(url, content_type)
        return kind in self.kinds or (kind is None and Kind.PDF in self.kinds)

    def was_negotiated(self, response: Response) -> bool:
        """True for Markdown that came in place of a page's HTML."""
        is_text = self._prefers_markdown and isinstance(response, TextDocumentResponse)
        return is_text and kind_by_label(response.url) is None

    def as_page(self, request: Request, response: Response) -> Response:
        """Also for requests that are not the spider's, since probes are compared with pages."""
        if not (self.kinds and is_successful(response) and is_whole(response)) or is_opted_out(
            request
        ):
            return response
        document = document_of(response)
        if document is None or document.kind not in self.kinds or document.is_for_crawlers:
            return response
        if START_URL in request.meta and answers_for_llms_txt(response, request):
            return response
        if document.kind is Kind.TEXT and sitemap_in(response, None) is not None:
            return response
        kind = TextDocumentResponse if document.kind in TEXT_KINDS else DocumentResponse
        values = {name: getattr(response, name) for name in Response.attributes}
        return kind(**values)
