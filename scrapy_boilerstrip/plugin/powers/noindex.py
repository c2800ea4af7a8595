"""`BOILERSTRIP_SKIP_NOINDEX`: drops the items of a page that asks not to be indexed."""

import re
from collections.abc import AsyncIterator
from typing import Any

from itemadapter import is_item
from scrapy.http import Response, TextResponse

from ..extension import Component
from ..items import named_response
from ..support.responses import is_html, is_page

_NOINDEX = re.compile(r"(?:^|[\s,])(?:noindex|none)(?:[\s,]|$)")
_OUR_NAMES = ("robots", "boilerstrip")
_RULES_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


class NoindexMiddleware(Component):
    """The page's links are still followed."""

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        is_skipped = _is_skipped(response)
        async for output in result:
            if is_item(output):
                named = named_response(output)
                if _is_skipped(named) if named else is_skipped:
                    self._extension.counts.add("items_dropped/noindex")
                    continue
            yield output
        if is_skipped:
            await self._extension.history.pass_over(response, says_noindex=True)


def _is_skipped(response: Response) -> bool:
    return is_page(response, response.request) and says_noindex(response)


def says_noindex(response: TextResponse) -> bool:
    """Rules that name another crawler, as `googlebot: noindex` does, are not for us."""
    metas = [m.attrib for m in response.css("meta[name][content]")] if is_html(response) else []
    rules = [meta["content"] for meta in metas if meta["name"].strip().lower() in _OUR_NAMES]
    for value in response.headers.getlist("X-Robots-Tag"):
        text = value.decode("latin-1").lower()
        name = re.match(r"\s*([\w-]+)\s*:", text)
        if name is None or name[1] in _RULES_WITH_VALUES:
            rules.append(text)
        elif name[1] == "boilerstrip":
            rules.append(text[name.end() :])
    return any(_NOINDEX.search(re.sub(r":\s*\S+", "", rule.lower())) for rule in rules)
