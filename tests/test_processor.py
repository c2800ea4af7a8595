"""The Processor: extraction, cache, batches, scorers and audit."""

import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import scrapy_boilerstrip as sb
from scrapy_boilerstrip import ConvertOptions, LinkResource, Processor

from .pages import article, articles, paragraphs, within_prose
from .spiders import FirstHeading, troubled_renderer

URL = "https://acme.example/a/"


def test_interfaces():
    assert isinstance(Processor(), sb.Extractor)
    assert isinstance(Processor(), sb.StatsProvider)
    assert isinstance(sb.TextDensityScorer(), sb.Scorer)
    assert not isinstance(object(), sb.AuditSink)


def test_forms_of_one_result():
    page = '<h1>Tea time</h1><p>日本語 <a href="b">and more</a> <img src="i.png" alt="cup"></p>'
    processor = Processor()
    result = processor.extract(page, url=URL)
    assert result == sb.convert(page, url=URL)
    assert processor.extract_text(page).strip() == "Tea time\n\n日本語 and more"
    assert processor.extract_markdown(page, url=URL) == result.content
    assert result.word_count == 7
    assert result.links == [LinkResource(f"{URL}b", "and more", "link")]
    assert result.images == [LinkResource(f"{URL}i.png", "cup", "image")]
    record = json.loads(processor.extract_json(page, url=URL))
    assert (record["content"], record["word_count"]) == (result.content, 7)


def test_every_resource_of_the_whole_page():
    page = """<link rel="stylesheet" href="s.css"><link rel="shortcut icon" href="f.ico">
    <script src="a.js"></script>
    <nav><a href="x">X</a><a href="x">X</a><a href="javascript:a()">J</a></nav>
    <img src="i.png"><video><source src="v.mp4"></video><audio src="a.ogg"></audio>"""
    found = [
        (link.url.removeprefix(URL), link.type) for link in Processor().extract_links(page, url=URL)
    ]
    kinds = "stylesheet icon script link image video audio".split()
    assert found == list(zip("s.css f.ico a.js x i.png v.mp4 a.ogg".split(), kinds, strict=True))


def test_options_and_timeout_hold_for_one_call():
    processor = Processor()
    assert (
        processor.extract_text(article(1), options=ConvertOptions(content_selectors=["h1"]))
        == "Article 1"
    )
    with pytest.raises(sb.PageTimeoutError):
        processor.extract(article(1), timeout=1e-9)
    assert "Mark1p0x" in processor.extract_text(article(1))


def test_use_after_closing():
    with Processor() as processor:
        processor.extract("<p>a</p>")
    processor.close()
    for method in (processor.extract, processor.extract_links, processor.extract_batch):
        with pytest.raises(sb.ClosedError):
            method("<p>a</p>")


def test_cache_and_statistics(tmp_path):
    processor, path = Processor(), tmp_path / "page.html"
    path.write_text(article(1))
    processor.extract(path).warnings.append("mine")
    assert processor.extract(path).warnings == []
    path.write_text(article(1) + "<p>changed at the very end</p>")
    processor.extract(path)
    processor.extract(path, url=URL)
    processor.extract(path, options=ConvertOptions(include_links=False))
    processor.clear_cache()
    processor.extract(path)
    processor.extract_batch([b"%PDF-"])
    found = processor.get_statistics()
    assert (found.total_processed, found.cache_hits, found.cache_misses, found.error_count) == (
        6,
        1,
        6,
        1,
    )
    assert found.average_process_time > 0
    processor.reset_statistics()
    assert processor.get_statistics() == sb.Statistics()


@pytest.mark.parametrize(
    "bound", [{"cache_bytes": 0}, {"cache_bytes": 9000}, {"cache_seconds": 1e-9}]
)
def test_the_cache_is_bounded(bound):
    processor = Processor(**bound)
    processor.extract_batch(articles(5))
    processor.extract(article(0))
    assert processor.get_statistics().cache_hits == 0


def test_threads():
    pages, processor = articles(8) * 10, Processor()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(processor.extract, pages)) == sb.convert_many(pages)
    assert processor.get_statistics().total_processed == len(pages)


@pytest.mark.parametrize("workers", [0, 2])
def test_one_bad_page_spoils_nothing(workers):
    batch = Processor().extract_batch([article(0), b"%PDF-", (article(2), URL)], workers=workers)
    assert [result and result.url for result in batch.results] == [None, None, URL]
    assert [type(error) for error in batch.errors] == [type(None), sb.PageError, type(None)]
    assert (batch.succeeded, batch.failed, batch.cancelled) == (2, 1, 0)


def test_cancelling_keeps_what_is_done():
    cancel = threading.Event()
    options = ConvertOptions(renderer=lambda html: ("Article 1" in html and cancel.set()) or html)
    batch = Processor(options).extract_batch(articles(5), cancel=cancel)
    assert (batch.succeeded, batch.failed, batch.cancelled) == (2, 0, 3)


def test_a_worker_that_crashes_or_overruns_costs_only_its_page():
    before = set(psutil.Process().children())
    options = ConvertOptions(renderer=troubled_renderer, timeout=4)
    batch = Processor(options).extract_batch(articles(8), workers=2)
    failed = {n: type(error) for n, error in enumerate(batch.errors) if error}
    assert failed == {3: sb.ConversionError, 5: sb.PageTimeoutError}
    assert batch.succeeded == 6
    assert set(psutil.Process().children()) <= before


def test_a_scorer_chooses_and_removes():
    class Own:
        def score(self, node):
            return node.attr_value("id") == "it"

        def should_remove(self, node):
            return node.attrs.get("class") == "no"

    page = within_prose('<div id="it">Yes <span class="no">no</span></div>')
    assert Processor(scorer=Own()).extract_text(page) == "Yes"


def test_what_a_scorer_sees():
    seen = {}

    class Watching(FirstHeading):
        def should_remove(self, node):
            seen[node.data] = node
            assert isinstance(node, sb.ContentNode)
            if node.data == "h1":
                text = node.first_child
                assert (text.type, text.data, text.first_child, text.parent) == (
                    "text",
                    "A ",
                    None,
                    node,
                )
                assert (text.next_sibling.data, text.next_sibling.next_sibling) == ("b", None)
                assert node.parent.parent.parent is None
                assert node.attr_value("nope") is None
            return False

    assert Processor(scorer=Watching()).extract_text("<h1>A <b>B</b></h1><p>C</p>") == "A B"
    with pytest.raises(TypeError):
        seen["h1"].attrs["id"] = "x"


def test_the_density_scorer_gives_the_same_through_the_adapter():
    class Same(sb.TextDensityScorer):
        pass

    page = f"<nav>Menu</nav><div>{paragraphs(1)}</div>" + '<a href="x">link</a>' * 30
    built_in = sb.convert(page, ConvertOptions(use_text_density_filter=True))
    assert Processor(scorer=Same()).extract(page) == built_in


def audited(page, **options):
    sink = sb.QueueSink()
    Processor(ConvertOptions(**options), audit_sink=sink).extract_batch([(page, URL)])
    assert all(entry.url == URL and entry.time.tzinfo for entry in sink.queue.queue)
    return [entry.event for entry in sink.queue.queue]


def test_audit_events():
    active = within_prose('<script>a()</script><p onclick="a()"><a href="javascript:a()">x</a></p>')
    assert audited(active) == ["script_dropped", "event_attribute_dropped", "unsafe_url_dropped"]
    assert audited(article(1)) == []
    assert audited(article(1), max_bytes=10) == ["limit_hit"]
    assert audited(article(1), timeout=1e-9) == ["timeout"]
    assert audited(b'<meta charset="utf-8"><p>\xff</p>') == ["encoding_problem"]


def test_sinks(tmp_path, caplog):
    class Broken:
        write = close = staticmethod(lambda *_: 1 / 0)

    queue, errors = sb.QueueSink(maxsize=1), sb.QueueSink()
    sinks = [Broken(), sb.LoggingSink(), sb.JsonLinesSink(tmp_path / "a.jsonl"), queue]
    sink = sb.FanOutSink(*sinks, sb.FilterSink(errors, min_level="error"))
    with caplog.at_level(logging.INFO), Processor(audit_sink=sink) as processor:
        batch = processor.extract_batch([within_prose("<script>a()</script>"), "<b>" * 3000])
    assert batch.succeeded == 1
    lines = (tmp_path / "a.jsonl").read_text().splitlines()
    assert [json.loads(line)["event"] for line in lines] == ["script_dropped", "limit_hit"]
    assert (queue.queue.qsize(), queue.dropped) == (1, 1)
    assert [entry.event for entry in errors.queue.queue] == ["limit_hit"]
    assert caplog.text.count("Broken failed") == 1
    assert "script_dropped" in caplog.text


def test_a_timeout_of_none_keeps_the_configured_one():
    processor = Processor(ConvertOptions(timeout=1e-9))
    with pytest.raises(sb.PageTimeoutError):
        processor.extract(article(1), timeout=None)
    assert "Mark1p0x" in processor.extract_text(article(1), options=ConvertOptions(timeout=None))
