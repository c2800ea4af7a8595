"""WARC records, written byte by byte so that they can be as odd as real ones."""

import json
from base64 import b32encode
from hashlib import sha1

from .crawling import command

DATE = "2026-05-01T12:00:00Z"


def _head(first_line, fields):
    """A field whose value is None is left out."""
    lines = [f"{name}: {value}" for name, value in fields.items() if value is not None]
    return "\r\n".join([first_line, *lines, "", ""]).encode()


def response(body, status="200 OK", headers=None):
    body = body.encode() if isinstance(body, str) else body
    fields = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
    return _head(f"HTTP/1.1 {status}", fields | (headers or {})) + body


def raw_record(url, block, headers=None, version="1.0"):
    fields = {
        "WARC-Type": "response",
        "WARC-Record-ID": f"<urn:test:{url}>",
        "WARC-Date": DATE,
        "WARC-Target-URI": url,
        "WARC-Block-Digest": f"sha1:{b32encode(sha1(block).digest()).decode()}",
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(block),
    }
    return _head(f"WARC/{version}", fields | (headers or {})) + block + b"\r\n\r\n"


def chunked(body):
    pieces = [body[start : start + 300] for start in range(0, len(body), 300)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


def archived(folder, *files, flags=()):
    """The exit code, each line of JSON by its URL, and the messages."""
    names = [f"{number}.warc" for number in range(len(files))]
    for name, data in zip(names, files, strict=True):
        (folder / name).write_bytes(data)
    code, out, err = command("archive", *names, "-o", "-", *flags, cwd=folder)
    rows = [json.loads(line) for line in out.splitlines()]
    by_url = {row["url"]: row for row in rows}
    assert len(by_url) == len(rows)
    return code, by_url, err
