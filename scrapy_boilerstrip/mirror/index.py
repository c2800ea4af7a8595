"""`llms.txt`: the list of a mirror's pages, in the format of llmstxt.org."""

from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote, urlsplit

from ..cleanhtml.inline import escape_attribute
from ..markdown.converter import MarkdownConverter
from .manifest import Entry


def llms_txt(entries: Iterable[Entry]) -> str:
    pages = sorted(entries, key=lambda entry: (_host(entry), entry.file))
    home = min(pages, key=lambda e: (e.file.count("/"), not e.file.endswith("/index.md"), e.file))
    html = [f"<h1>{_text(home.title or _host(home))}</h1>"]
    if home.description.strip():
        html.append(f"<blockquote><p>{_text(home.description)}</p></blockquote>")
    for host, group in groupby(pages, key=_host):
        html.append(f"<h2>{_text(host)}</h2><ul>{''.join(map(_item, group))}</ul>")
    return MarkdownConverter()("".join(html)) + "\n"


def _item(entry: Entry) -> str:
    link = f'<a href="{quote(entry.file)}">{_text(entry.title) or _text(entry.url)}</a>'
    notes = _text(entry.description)
    return f"<li>{link}: {notes}</li>" if notes else f"<li>{link}</li>"


def _host(entry: Entry) -> str:
    return urlsplit(entry.url).netloc.rpartition("@")[2] or "Pages"


def _text(text: str) -> str:
    return escape_attribute(text.replace("\0", "").replace("\1", "")).replace("&quot;", '"')
