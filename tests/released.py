"""What earlier releases stored."""

import tarfile
from pathlib import Path

from .pages import anchors, article, linked_site
from .server import redirect, with_etag

RELEASED = Path(__file__).with_name("fixtures") / "f4147a5"
_LONG_PATH = "/a-rather-long-folder-name-that-goes-on-and-on-and-on" * 4 + "/page"


def released_mirror(folder, server):
    """Unpacks the mirror, as if made of this server, which gets its pages. Gives their files."""
    server.pages[_LONG_PATH], server.pages["/copy"] = article(12), server.pages["/p3"]
    server.pages["/"] = article(0, links=anchors(server.pages))
    with tarfile.open(RELEASED / "mirror.tar.gz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            data = archive.extractfile(member).read()
            if member.name.endswith(".jsonl"):
                data = data.replace(b"http://127.0.0.1:8765/", server.url.encode())
            path = folder / member.name.removeprefix("mirror/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    return set(folder.rglob("*.md"))


# A history's digests hold its site's URLs, so that site is served through a proxy on loopback.
PROXIED = "http://site.test/"
NIGHTLY_FLAGS = ("--changes", "changes.jsonl", "--chunks", "--download-images", "--prune")


def proxied_site(sent=None):
    """The site as it was on the second of the two nights that 75004ab crawled it."""
    pages = linked_site(12, chain=True)
    pages["/"] = article(0, links=anchors(["/p1", "/copy", "/moved", "/dropped"]))
    pages["/p2"] = article(2, '<p>See <img src="/map.png"></p>', links=anchors(["/p3"]))
    site = {path: with_etag(html, sent=sent) for path, html in pages.items()}
    site |= {"/copy": pages["/p3"], "/moved": redirect("/p4")}
    site["/map.png"] = 200, {"Content-Type": "image/png"}, b"\x89PNG map"
    return {PROXIED + path[1:]: page for path, page in site.items()}


def unpack_nightly_folder(folder):
    """The `out/` and the `changes.jsonl` of those nights."""
    with tarfile.open(RELEASED.with_name("75004ab") / "nightly.tar.gz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
