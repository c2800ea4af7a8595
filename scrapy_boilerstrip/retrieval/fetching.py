"""Fetches the pages that the user names, and a sample of their sites, by the rules of a crawl."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from os.path import commonprefix
from urllib.parse import urljoin

from protego import Protego

from ..base.addresses import is_plainly_a_file
from ..base.errors import BoilerstripError, PageError
from ..base.identity import is_elsewhere, page_url, site_of, url_key
from ..base.options import PageOptions
from ..engine.conversion import is_shell_page
from ..engine.documents.kinds import Document, kind_by_label
from ..engine.page.source import decode, read
from ..engine.page.urls import Resolver
from ..history.walls import describe_sign_in, is_sign_in_page
from ..inputs.download import ACCEPT_HTML, USER_AGENT, Downloaded, Downloader
from ..inputs.logouts import is_labelled_logout, logs_out

Fetched = Downloaded | BoilerstripError
Render = Callable[[list[str]], Sequence[Fetched]]

_AT_ONCE = 4


@dataclass(frozen=True)
class Fetcher:
    downloader: Downloader
    accept: str = ACCEPT_HTML
    render: Render | None = None  # loads pages in a browser
    renders_all: bool = False  # and not only empty shells

    def fetch(self, urls: Sequence[str]) -> list[Fetched]:
        if len(urls) == 1:  # in this thread, where Ctrl-C stops it at once
            found = [self._download(urls[0])]
        else:
            with ThreadPoolExecutor(_AT_ONCE) as threads:
                found = list(threads.map(self._download, urls))
        places = [place for place, each in enumerate(found) if self._needs_browser(each)]
        if self.render and places:
            rendered = self.render([urls[place] for place in places])
            for place, each in zip(places, rendered, strict=True):
                found[place] = each
        return list(map(self._unless_sign_in, urls, found))

    def neighbours(self, start: Downloaded, count: int) -> list[Downloaded]:
        """Pages of its site that it links to. Nobody has named them, so robots.txt counts."""
        links = self._links_of(start)
        robots = self._robots_txt(start.url) if links else Protego()
        allowed = [url for url in links if robots.can_fetch(url, USER_AGENT)]
        found = (each for each in self.fetch(allowed[:count]) if isinstance(each, Downloaded))
        pages = (each for each in found if not isinstance(each.page, Document))
        return [each for each in pages if site_of(each.url) == site_of(start.url)]

    def _download(self, url: str) -> Fetched:
        try:
            return self.downloader.download(url, self.accept)
        except BoilerstripError as error:
            return error

    def _needs_browser(self, found: Fetched) -> bool:
        if not (self.render and isinstance(found, Downloaded)) or isinstance(found.page, Document):
            return False
        return self.renders_all or is_shell_page(found.page)

    def _unless_sign_in(self, asked: str, found: Fetched) -> Fetched:
        if isinstance(found, BoilerstripError) or isinstance(found.page, Document):
            return found
        html = found.page if isinstance(found.page, str) else found.page.decode("latin-1")
        is_unasked = is_elsewhere(asked, found.url) or self.downloader.login.has_secret
        if is_unasked and is_sign_in_page(html, found.url):
            return PageError(f"it leads to {describe_sign_in(found.url)}")
        return found

    def _links_of(self, start: Downloaded) -> list[str]:
        """The nearest first, as those are likeliest to share its template."""
        if isinstance(start.page, Document):
            return []
        links: dict[str, str] = {}
        logouts = set()
        with suppress(BoilerstripError):
            root = read(start.page, start.url, PageOptions()).root
            bases = (base.get("href") for base in root.iter("base"))
            resolver = Resolver(start.url, next(bases, None))
            for link in root.iter("a"):
                url = resolver.resolve(link.get("href", "")) or ""
                if _is_page_of_site(url, start.url):
                    links.setdefault(url_key(url), page_url(url))
                    if logs_out(url) or is_labelled_logout(url, "".join(map(str, link.itertext()))):
                        logouts.add(url_key(url))
        others = [url for key, url in links.items() if key not in {url_key(start.url), *logouts}]
        return sorted(others, key=lambda url: ("?" in url, -_shared_folders(url, start.url)))

    def _robots_txt(self, url: str) -> Protego:
        with suppress(BoilerstripError):
            page = self.downloader.download(urljoin(url, "/robots.txt")).page
            text = page.data if isinstance(page, Document) else page
            return Protego.parse(text if isinstance(text, str) else decode(text, PageOptions())[0])
        return Protego()


def _is_page_of_site(url: str, start: str) -> bool:
    with suppress(ValueError):
        is_on_site = url.startswith(("http://", "https://")) and site_of(url) == site_of(start)
        return is_on_site and not (is_plainly_a_file(url) or kind_by_label(url))
    return False


def _shared_folders(one: str, other: str) -> int:
    return commonprefix([one, other]).count("/")  # noqa: RUF071 (characters are meant)
