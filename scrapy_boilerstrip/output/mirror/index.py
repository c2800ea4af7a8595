"""`llms.txt`: the list of a mirror's pages, in the format of llmstxt.org."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import mode
from urllib.parse import quote, urlsplit

from ...engine.cleanhtml.inline import escape_attribute
from ...engine.markdown.direct import render
from ...engine.metadata.titles import constant_part
from .manifest import Entry

_HOSTS_NAMED = 3


def llms_txt(entries: Iterable[Entry]) -> str:
    pages = sorted(entries, key=lambda entry: (_host(entry), entry.file))
    lines = [heading_of(pages)]
    for host, group in groupby(pages, key=_host):
        lines += ("", render(f"<h2>{_text(host)}</h2>"), "", *map(_item, group))
    return "\n".join(lines) + "\n"


def heading_of(pages: Sequence[Entry]) -> str:
    """The parser of the llms-txt package fails on a file without a line under the summary."""
    home = min(pages, key=lambda e: (e.file.count("/"), not e.file.endswith("/index.md"), e.file))
    html = f"<h1>{_text(_site_name(pages)) or 'Pages'}</h1>"
    if summary := _text(home.description):
        html += f"<blockquote><p>{summary}</p></blockquote>"
    return render(f"{html}<p>Each page is a Markdown file, without its site's boilerplate.</p>")


def _site_name(pages: Sequence[Entry]) -> str:
    hosts = sorted({_host(entry) for entry in pages})
    if len(hosts) > 1:
        named = ", ".join(hosts[:_HOSTS_NAMED])
        return f"{named} and more" if len(hosts) > _HOSTS_NAMED else named
    if names := sorted(entry.site_name for entry in pages if entry.site_name):
        return mode(names)
    return constant_part([entry.title for entry in pages]) or hosts[0]


def _item(entry: Entry) -> str:
    link = render(f'<p><a href="x">{_text(entry.title) or _text(entry.url)}</a></p>')
    label = link.removeprefix("[").removesuffix("](x)")
    # That parser ends a title at the first bracket, even an escaped one.
    label = re.sub(r"\\(.)", lambda m: f"&#{ord(m[1])};" if m[1] in "[]" else m[0], label)
    item = f"- [{label}]({quote(entry.file)})"
    if description := _text(entry.description):
        item += render(f"<p>x: {description}</p>").removeprefix("x")
    return item


def _host(entry: Entry) -> str:
    return urlsplit(entry.url).netloc.rpartition("@")[2] or "Pages"


def _text(text: str) -> str:
    return escape_attribute(text.replace("\0", "").replace("\1", "")).replace("&quot;", '"')
