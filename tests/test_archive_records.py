"""WARC files as other programs write them: each record is converted, or counted."""

import gzip
import re
import sys
import zlib
from base64 import b64encode
from hashlib import md5, sha256
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import brotli
import pytest

from .pages import article, prose
from .warcs import DATE, archived, chunked, raw_record, response

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

URL = "https://a.example/1"
PAGE = article(1).encode()
FIRST, LAST = prose("1p0"), prose("1bp1")
HALF = PAGE[: PAGE.index(b"Mark1bp0x")]
WHOLE = raw_record(URL, response(PAGE))
CHUNKED = {"Transfer-Encoding": "chunked", "Content-Length": None}
TRUNCATED = {"WARC-Truncated": "time"}
SHELL = response('<div id="app"></div>')


def coded(coding, body, **more):
    return response(body, headers={"Content-Encoding": coding} | more)


def is_whole(row):
    return FIRST in row["markdown"] and LAST in row["markdown"]


BLOCKS = {
    "br": coded("br", brotli.compress(PAGE)),
    "zstd": coded("zstd", zstd.compress(PAGE)),
    "x-gzip": coded("X-GZip", gzip.compress(PAGE)),
    "deflate": coded("deflate", zlib.compress(PAGE)),
    "bare-deflate": coded("deflate", zlib.compress(PAGE, wbits=-15)),
    "two-codings": coded("gzip, br", brotli.compress(gzip.compress(PAGE))),
    "already-unpacked": coded("br", PAGE),
    "no-coding": coded("utf-8", PAGE),
    "capital": response(chunked(PAGE), headers=CHUNKED | {"Transfer-Encoding": "Chunked"}),
    "chunked-br": coded("br", chunked(brotli.compress(PAGE)), **CHUNKED),
    "already-joined": response(PAGE, headers=CHUNKED),
    "continue": b"HTTP/1.1 100 Continue\r\n\r\n" + response(PAGE),
    "hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" * 2 + response(PAGE),
    "line-feeds": b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + PAGE,
    "long-header": response(PAGE, headers={"Set-Cookie": "a" * 50_000}),
    "whole-range": response(
        PAGE, "206 OK", {"Content-Range": f"bytes 0-{len(PAGE) - 1}/{len(PAGE)}"}
    ),
}


def test_every_kind_of_sound_response(tmp_path):
    records = [raw_record(f"https://{name}.example/", block) for name, block in BLOCKS.items()]
    code, rows, err = archived(tmp_path, b"".join(records))
    assert [url for url, row in rows.items() if is_whole(row)] == list(rows)
    assert (code, len(rows), "warning" in err) == (0, len(BLOCKS), False), err


def test_every_kind_of_sound_record(tmp_path):
    block = response(PAGE)
    digests = [
        f"md5:{md5(block).hexdigest()}",
        f"SHA-256:{sha256(block).hexdigest().upper()}",
        f"sha256:{b64encode(sha256(block).digest()).decode()}",
        "blake3:unknown",
        None,
    ]
    records = [
        raw_record(f"https://{n}.example/", block, {"WARC-Block-Digest": digest})
        for n, digest in enumerate(digests)
    ]
    records += [raw_record(f"https://{n}.old.example/", block, version="0.18") for n in range(3)]
    resource = {"WARC-Type": "resource", "Content-Type": "text/html"}
    records.append(raw_record("https://resource.example/", PAGE, resource))
    records.append(raw_record("<https://me:secret@wget.example/>", block))
    code, rows, err = archived(tmp_path, b"".join(records))
    assert (code, sum(map(is_whole, rows.values()))) == (0, len(records)), err
    assert "https://wget.example/" in rows


def test_a_wrong_digest_in_hex_is_damage(tmp_path):
    digest = {"WARC-Block-Digest": f"md5:{md5(b'other').hexdigest()}"}
    code, rows, err = archived(
        tmp_path, raw_record("http://b.example/", response(PAGE), digest) + WHOLE
    )
    assert (code, list(rows), "1 damaged" in err) == (1, [URL], True)


def test_a_wacz(tmp_path):
    with ZipFile(package := BytesIO(), "w", ZIP_DEFLATED) as wacz:
        wacz.writestr("datapackage.json", "{}")
        wacz.writestr("archive/a.warc.gz", gzip.compress(WHOLE))
        wacz.writestr("archive/B.WARC", raw_record("https://b.example/", response(PAGE)))
        wacz.writestr("__MACOSX/archive/._a.warc.gz", b"\0\5\26\7")
    code, rows, _ = archived(tmp_path, package.getvalue())
    assert (code, list(map(is_whole, rows.values()))) == (0, [True, True])


PARTS = {
    "range": (
        response(HALF, "206 Partial", {"Content-Range": f"bytes 0-{len(HALF) - 1}/9999"}),
        {},
    ),
    "truncated": (response(HALF), {"WARC-Truncated": "length"}),
    "short": (response(HALF, headers={"Content-Length": len(PAGE)}), {}),
    "chunks": (
        response(chunked(HALF).removesuffix(b"0\r\n\r\n") + b"ff\r\n<p", headers=CHUNKED),
        {},
    ),
    "gzip": (coded("gzip", gzip.compress(HALF)[:-8]), {}),
}


def parts():
    return b"".join(raw_record(f"http://{name}.example/", *part) for name, part in PARTS.items())


@pytest.mark.parametrize("step", [1, -1], ids=["later", "earlier"])
def test_the_whole_capture_wins_from_any_file_and_in_any_form(step, tmp_path):
    wholes = b"".join(raw_record(f"https://www.{name}.example/", response(PAGE)) for name in PARTS)
    code, rows, err = archived(tmp_path, *[parts(), wholes][::step])
    assert (code, list(map(is_whole, rows.values()))) == (0, [True] * len(PARTS))
    assert f"{len(PARTS)} superseded" in err
    assert "warning" not in err


def test_the_longest_of_lone_parts_is_converted_with_a_warning(tmp_path):
    shorter = raw_record("http://short.example/", response(PAGE[:200]), TRUNCATED)
    code, rows, err = archived(tmp_path, shorter + parts())
    assert [FIRST in row["markdown"] for row in rows.values()] == [True] * len(PARTS)
    assert (code, err.count("the capture is partial")) == (0, len(PARTS))


@pytest.mark.parametrize(
    "twin", ["https://www.a.example/1", "http://a.example/1", "https://a.example:443/1"]
)
def test_one_page_under_two_forms_of_its_url_is_written_once(twin, tmp_path):
    page = article(1, '<p>See <a href="/2">the next page</a> too, which says more.</p>')
    code, rows, err = archived(tmp_path, *(raw_record(url, response(page)) for url in (URL, twin)))
    assert (code, list(rows), "1 duplicate" in err) == (0, [URL], True)


def test_two_pages_at_two_forms_of_a_url_are_both_written(tmp_path):
    other = raw_record("http://www.a.example/1", response(article(2)))
    assert len(archived(tmp_path, WHOLE + other)[1]) == 2


def test_of_twins_the_canonical_one_is_written(tmp_path):
    marked = PAGE.replace(b"</head>", b'<link rel="canonical" href="%s"></head>' % URL.encode())
    twin = raw_record("https://a.example/print/1", response(marked))
    assert list(archived(tmp_path, twin, WHOLE)[1]) == [URL]
    assert list(archived(tmp_path, twin)[1]) == ["https://a.example/print/1"]


def test_each_record_is_converted_or_counted_under_a_reason(tmp_path):
    reasons = {
        "page": WHOLE,
        "duplicate": WHOLE,
        "superseded": raw_record(URL, *PARTS["truncated"]),
        "not responses": raw_record(URL, b"GET / HTTP/1.1\r\n\r\n", {"WARC-Type": "request"}),
        "revisits": raw_record(URL, b"", {"WARC-Type": "revisit"}),
        "not HTTP": raw_record("dns:a.example", b"a.example. 300 IN A 192.0.2.1"),
        "unsuccessful": raw_record(f"{URL}/lost", response(PAGE, "404 Not Found")),
        "empty": raw_record(f"{URL}/empty", response("")),
        "not HTML": raw_record(f"{URL}.css", response("a{}", headers={"Content-Type": "text/css"})),
        "failed": raw_record(f"{URL}/deep", response("<div>" * 3000)),
        "damaged": WHOLE.replace(b"Article", b"Altered"),
    }
    code, _, err = archived(tmp_path, b"".join(reasons.values()))
    summary = re.search(r"^1 page, .*", err, re.MULTILINE)[0]
    assert (code, set(summary.split(", "))) == (1, {f"1 {reason}" for reason in reasons})


def test_a_body_that_unpacks_past_the_limit_is_refused(tmp_path):
    bomb = raw_record("https://b.example/", coded("br", brotli.compress(b"<p>" * 10**7, quality=1)))
    code, rows, err = archived(tmp_path, bomb + WHOLE, flags=["--max-bytes", 100_000])
    assert (code, list(rows), "max_bytes" in err) == (1, [URL], True)


def test_the_time_and_the_id_of_the_record_are_given(tmp_path):
    row = archived(tmp_path, WHOLE)[1][URL]
    assert (row["fetched"], row["record_id"]) == (DATE, f"<urn:test:{URL}>")


def test_a_part_at_the_canonical_url_does_not_cost_its_whole_twin(tmp_path):
    link = b'<link rel="canonical" href="%s"></head>' % URL.encode()
    marked = article(1, "<p>The last word.</p>").encode().replace(b"</head>", link)
    whole = raw_record(f"{URL}?utm_source=x", response(marked))
    part = raw_record(URL, response(marked.partition(b"<p>The last")[0]), TRUNCATED)
    rows = archived(tmp_path, whole + part)[1]
    assert "The last word." in rows[f"{URL}?utm_source=x"]["markdown"]


def test_a_mere_notice_at_another_form_of_the_url_supersedes_no_part(tmp_path):
    notice = raw_record("http://a.example/1", response("<p>We have moved to https.</p>"))
    _, rows, err = archived(tmp_path, notice + raw_record(URL, *PARTS["truncated"]))
    assert FIRST in rows[URL]["markdown"]
    assert "the capture is partial" in err


def test_a_field_may_end_as_a_record_starts(tmp_path):
    url = "https://a.example/specs/WARC/1.1"
    fields = {"WARC-Protocol": "h2", "X-Format": "WARC/1.1", "warc-protocol": "tls/1.3"}
    other = raw_record(URL, response(article(2)), fields)
    code, rows, _ = archived(tmp_path, raw_record(url, response(PAGE), fields) + other)
    assert (code, set(rows)) == (0, {url, URL})


@pytest.mark.parametrize("end", [b"0\r\n\r\n", b"0\r\n", b"00\r\nExpires: 0\r\n\r\n", b""])
def test_a_wrong_chunk_size_or_checksum_costs_no_text(end, tmp_path):
    body = chunked(PAGE).removesuffix(b"0\r\n\r\n") + end
    start, _, rest = body.partition(b"\r\n12c\r\n")
    blocks = {
        "http://size.example/": response(start + b"\r\n12b\r\n" + rest, headers=CHUNKED),
        "http://sum.example/": coded("gzip", gzip.compress(PAGE)[:-8] + bytes(8)),
    }
    _, rows, err = archived(tmp_path, b"".join(map(raw_record, blocks, blocks.values())))
    assert (list(map(is_whole, rows.values())), err.count("is partial")) == ([True, True], 2)


def test_an_empty_capture_is_written_only_if_its_url_has_no_other(tmp_path):
    shells = raw_record(URL, SHELL) + raw_record("https://b.example/", SHELL)
    _, rows, err = archived(tmp_path, shells, WHOLE)
    assert (list(map(is_whole, rows.values())), "1 duplicate" in err) == ([True, False], True)


def test_a_file_compressed_with_zstd_is_named_as_such(tmp_path):
    code, _, err = archived(tmp_path, zstd.compress(WHOLE))
    assert (code, "compressed with zstd" in err) == (1, True)


@pytest.mark.parametrize("cut", [20, 7], ids=["in a chunk", "at its end"])
def test_a_chunked_body_that_is_only_cut_keeps_lines_that_look_like_sizes(cut, tmp_path):
    body = chunked(article(1, "<p>The total is\r\n1500\r\neuros a year.</p>").encode())[:-cut]
    rows = archived(tmp_path, raw_record(URL, response(body, headers=CHUNKED)))[1]
    assert "is 1500 euros" in rows[URL]["markdown"]


@pytest.mark.parametrize("kept", [b"", b"\r", b"\r\n", b"\r\n0", b"\r\n0\r\n\r"])
def test_a_body_that_is_cut_after_a_chunk_keeps_all_of_it(kept, tmp_path):
    def cut(body):
        return b"%x\r\n%s%s" % (len(body), body, kept)

    plain = raw_record(URL, response(cut(PAGE), headers=CHUNKED))
    packed = coded("gzip", cut(gzip.compress(PAGE)), **CHUNKED)
    code, rows, _ = archived(tmp_path, plain + raw_record("https://b.example/", packed))
    assert (code, [row["markdown"].endswith(LAST) for row in rows.values()]) == (0, [True, True])


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        (b'0;color:red">The last word.', "The last word."),
        (b'0;color:red">The last word.\r\n', "The last word."),
        (b'0">The total is\r\n1500\r\neuros and\r\n00', "is 1500 euros and 00"),
    ],
)
def test_the_text_of_a_cut_chunk_is_not_taken_for_the_last_chunk(last, kept, tmp_path):
    first = PAGE.partition(LAST.encode())[0] + b'</p><p style="margin:'
    body = b"%x\r\n%s\r\nfff\r\n%s" % (len(first), first, last)
    rows = archived(tmp_path, raw_record(URL, response(body, headers=CHUNKED)))[1]
    assert kept in rows[URL]["markdown"]


@pytest.mark.parametrize(
    "end", [b"0\r\n\r\n", b"0\r\n\r\n ", b"0000\r\n\r\n", b"0;a\r\nExpires: 0\r\n\r\n"]
)
def test_a_chunk_size_past_the_end_of_the_body_costs_no_text(end, tmp_path):
    def too_large(body):
        return b"ffffffffffff" + chunked(body).removesuffix(b"0\r\n\r\n") + end

    plain = raw_record(URL, response(too_large(PAGE), headers=CHUNKED))
    packed = coded("gzip", too_large(gzip.compress(PAGE)), **CHUNKED)
    records = raw_record("https://b.example/", packed) + raw_record("http://c.d/", response(PAGE))
    rows = archived(tmp_path, plain + records)[1]
    assert [row["markdown"] for row in rows.values()] == [rows["http://c.d/"]["markdown"]] * 3


def test_an_empty_page_still_has_its_stubs_and_supersedes_an_empty_part(tmp_path):
    stub = response(f'<meta http-equiv="refresh" content="0; url={URL}">Moved')
    records = raw_record(f"{URL}/old", stub) + raw_record(URL, response("<div>"), TRUNCATED)
    _, rows, err = archived(tmp_path, records + raw_record(URL, SHELL))
    assert (list(rows), "1 page, 1 redirecting, 1 superseded" in err) == ([URL], True)


@pytest.mark.parametrize("url", [URL, "http://a.example/1"])
@pytest.mark.parametrize("headers", [{}, TRUNCATED], ids=["whole", "partial"])
def test_a_longer_capture_without_content_supersedes_no_part(url, headers, tmp_path):
    script = raw_record(url, response("<script>" + "a=1;" * len(PAGE)), headers)
    _, rows, err = archived(tmp_path, script + raw_record(URL, *PARTS["truncated"]))
    assert FIRST in rows[URL]["markdown"]
    assert f"{URL}: the capture is partial" in err


@pytest.mark.parametrize("workers", [0, 2])
def test_of_many_parts_of_a_page_the_longest_is_written(workers, tmp_path):
    longest = raw_record(URL, response(PAGE), TRUNCATED)
    shorter = (raw_record(url, *PARTS["truncated"]) for url in (URL, "http://a.example/1"))
    _, rows, err = archived(tmp_path, b"".join(shorter) + longest, flags=["--workers", workers])
    assert (is_whole(rows[URL]), "1 page, 2 superseded" in err) == (True, True)


def test_a_part_that_fails_is_superseded_only_at_its_own_url(tmp_path):
    part = raw_record(URL, response("<div>" * 3000), TRUNCATED)
    code, _, err = archived(tmp_path, part + WHOLE)
    assert (code, "1 page, 1 superseded" in err) == (0, True)
    notice = raw_record("http://a.example/1", response("<p>We have moved to https.</p>"))
    code, _, err = archived(tmp_path, part + notice)
    assert (code, "1 page, 1 failed" in err) == (1, True)


def test_a_header_that_is_cut_in_its_first_field_spares_the_next_record(tmp_path):
    code, rows, err = archived(tmp_path, b"WARC/1.0\r\nWARC-Target-URI: https://b.exa" + WHOLE)
    assert (code, list(rows), "1 page, 1 damaged" in err) == (1, [URL], True)
