"""`boilerstrip mcp`, through the SDK's own client."""

import asyncio
import re
import sys

import pytest
from mcp import Client, StdioServerParameters

from scrapy_boilerstrip import PageError
from scrapy_boilerstrip.inputs.download import Downloader
from scrapy_boilerstrip.inputs.login import Login
from scrapy_boilerstrip.inputs.private_addresses import is_public

from .crawling import ENVIRONMENT, QUICK, command
from .documents import HEAD, MARKDOWN_TYPE, PDF_TYPE, manual
from .pages import PROMO, article, linked_site, paragraphs, prose
from .server import redirect
from .test_documents import without_extra


def talk(conversation, *arguments):
    """`conversation` gets the names of the tools, and a function that calls one."""

    async def run():
        line = ["-m", "scrapy_boilerstrip", "mcp", *map(str, arguments)]
        server = StdioServerParameters(command=sys.executable, args=line, env=ENVIRONMENT)
        async with Client(server) as client:

            async def call(tool, **values):
                result = await client.call_tool(tool, values)
                return ("ERROR " if result.is_error else "") + result.content[0].text

            await conversation([tool.name for tool in (await client.list_tools()).tools], call)

    asyncio.run(run())


def test_later_pages_come_out_cleaner(serve):
    server = serve(linked_site(12) | {"/m.pdf": (200, PDF_TYPE, manual())})

    async def conversation(tools, call):
        assert tools == ["read_page"]
        texts = [await call("read_page", url=f"{server.url}p{n}") for n in range(1, 12)]
        assert PROMO in texts[0] and not any(PROMO in text for text in texts[4:])
        assert all(f"Mark{n}bp1x" in text for n, text in enumerate(texts, 1))
        assert re.match("ERROR .*HTTP 404", await call("read_page", url=f"{server.url}gone"))
        document = await call("read_page", url=f"{server.url}m.pdf")
        assert "Station 4" in document and HEAD not in document

    talk(conversation, "--allow-private")
    assert len(server.requested) == 13


def test_a_long_page_comes_in_parts_of_one_text(serve):
    server = serve({"/": article(1, paragraphs("long", 200))})
    whole = command("get", server.url)[1]

    async def conversation(_, call):
        parts, start = [], 0
        while start is not None:
            answer = await call("read_page", url=server.url, start=start)
            server.pages["/"] = article(2)
            part, _, more = answer.partition("\n---\n\n")[2].partition("\n\n[The page has")
            parts.append(part)
            start = int(re.search(r"start=(\d+)", more)[1]) if more else None
        assert len(parts) > 2 and max(map(len, parts)) <= 20_000
        assert "".join(parts) + "\n" == whole
        for start in (-1, 10**9):
            assert (await call("read_page", url=server.url, start=start)).startswith("ERROR")

    talk(conversation, "--allow-private")


def test_a_long_page_opens_at_the_heading_that_its_link_names(serve):
    html = "".join(f'<h2 id="s{n}">Example</h2><p>{prose(n, 30)}</p>' for n in range(150))
    markdown = "".join(f"Part {n}\n---\n\n{prose(n, 30)}\n\n" for n in range(150))
    server = serve({"/": article(1, html), "/a.md": (200, MARKDOWN_TYPE, markdown)})

    async def conversation(_, call):
        for n in (101, 102):
            page = await call("read_page", url=f"{server.url}#s{n}")
            assert f"\n---\n\n## Example\n\nMark{n}x" in page[:500]
            document = await call("read_page", url=f"{server.url}a.md#part-{n}")
            assert f"\n---\n\nPart {n}\n" in document[:500]

    talk(conversation, "--allow-private")


@pytest.mark.crawl
def test_mirrors_are_searched_and_answer_first(serve, tmp_path):
    long = article(7, f'{paragraphs("long", 99)}<h2 id="z">Zeppelin</h2>{paragraphs("end")}')
    servers = [serve({"/": article(1)}), serve({"/": long})]
    for name, server in zip("ab", servers, strict=True):
        command("crawl", server.url, "-o", name, *QUICK, cwd=tmp_path)
        server.requested.clear()

    async def conversation(tools, call):
        assert tools == ["read_page", "search"]
        both = await call("search", query="Mark1p0x Mark7p0x", limit=5)
        assert all(server.url in both for server in servers)
        hit = await call("search", query='"zeppelin', limit=1)
        url, start = re.search(r"(http\S+#z) .*start=(\d+)", hit).groups()
        assert "\n---\n\n## Zeppelin" in await call("read_page", url=url, start=int(start))
        assert "\n---\n\n## Zeppelin" in await call("read_page", url=url)
        assert "Mark1p0x" in await call("read_page", url=servers[0].url)

    talk(conversation, tmp_path / "a", tmp_path / "b")
    assert not any(server.requested for server in servers)


def test_private_addresses_and_other_schemes_are_refused(serve, tmp_path):
    server = serve({"/": article(1)})
    (tmp_path / "own.md").write_text("Secret")

    async def conversation(_, call):
        for host in ("127.0.0.1", "localhost", "127.1", "2130706433", "[::ffff:127.0.0.1]"):
            answer = await call("read_page", url=f"http://{host}:{server.server_port}/")
            assert re.match("ERROR .*--allow-private", answer), answer
        for url in ((tmp_path / "own.md").as_uri(), "data:text/html,Secret", "ftp://127.0.0.1:1/"):
            assert re.match("ERROR .*only http and https", await call("read_page", url=url))

    talk(conversation)
    assert not server.requested


@pytest.mark.parametrize(
    "lead", [redirect, lambda url: f'<meta http-equiv="refresh" content="0; url={url}">']
)
def test_the_address_of_each_hop_is_checked(serve, monkeypatch, lead):
    """Loopback stands in for a public address, but only once."""
    inner, proxy = serve({"/": article(1)}), serve({})
    outer = serve({"/": lead(inner.url)})
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    verdicts = {"127.0.0.1": [False, True]}
    downloader = Downloader(Login(), 10**6, may_connect=lambda address: verdicts[address].pop())
    with pytest.raises(PageError, match="not a public address"):
        downloader.download(outer.url)
    assert (outer.requested, inner.requested, proxy.requested) == (["/"], [], [])


def test_which_addresses_are_public():
    private = (
        "127.0.0.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 224.0.0.1 "
        "255.255.255.255 192.0.0.192 198.18.0.1 ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff02::1 "
        "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1"
    )
    assert not list(filter(is_public, private.split()))
    assert all(map(is_public, "93.184.216.34 2606:4700::1 ::ffff:93.184.216.34".split()))


def test_it_stops_at_once_without_its_extra_or_a_mirror(tmp_path):
    code, out, err = without_extra("mcp", cwd=tmp_path)
    assert code and not out and "scrapy-boilerstrip[mcp]" in err
    assert "is not a mirror" in command("mcp", tmp_path)[2]
