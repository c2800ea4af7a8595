"""What release f4147a5 stored."""

import tarfile
from pathlib import Path

from .pages import anchors, article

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
