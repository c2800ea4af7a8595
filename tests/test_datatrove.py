"""The three steps for datatrove, called as an executor calls them."""

import json
import os
import random
import threading
from functools import partial
from uuid import uuid4

import pytest

pytest.importorskip("datatrove")

import fsspec
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.writers import JsonlWriter, ParquetWriter

from scrapy_boilerstrip import ConvertOptions, OptionError, RemovalsError, convert, learn
from scrapy_boilerstrip.datatrove import (
    BoilerstripExtractor,
    BoilerstripLearner,
    BoilerstripSampler,
)

from .pages import PROMO, article, articles
from .test_archives import mixed_pages

TOO_DEEP = "<div>" * 3000 + "Lost in the depths"


def documents(pages):
    return [Document(html, str(n), metadata={"url": url}) for n, (html, url) in enumerate(pages)]


def counts(step):
    return {name: stat.total for name, stat in step.stats.stats.items()}


def sampled(pages, folder, tasks=1):
    step = BoilerstripSampler(f"{folder}/samples")
    for rank in range(tasks):
        step.run(documents(pages[rank::tasks]), rank, tasks)
    return step


def learned(folder, tasks=1):
    step = BoilerstripLearner(f"{folder}/samples", f"{folder}/removals")
    for rank in range(tasks):
        step.run(None, rank, tasks)
    return step


def markdown_by_url(pages, step):
    return {document.metadata["url"]: document.text for document in step.run(documents(pages))}


def through_all_stages(pages, folder, samplers=1, learners=1):
    sampled(pages, folder, samplers)
    learned(folder, learners)
    return markdown_by_url(pages, BoilerstripExtractor(f"{folder}/removals"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_each_site_is_learned_and_a_lone_page_is_converted_as_it_is(tmp_path):
    lone = (article(99, look="z"), "https://lone.example/")
    found = through_all_stages([*mixed_pages(), lone], tmp_path, samplers=5, learners=2)
    assert found.pop(lone[1]) == convert(lone[0], url=lone[1]).content
    assert len(found) == 36
    assert all("Mark" in text and PROMO not in text for text in found.values())


def test_the_forms_of_a_host_are_one_site(tmp_path):
    urls = ["http://a.example/0", "https://WWW.a.example:443/1", "https://me@a.example/2"]
    sampled(list(zip(articles(3), urls, strict=True)), tmp_path)
    assert counts(learned(tmp_path)) == {"sites": 1, "learned": 1}


def test_neither_the_tasks_nor_the_order_change_what_is_learned(tmp_path):
    pages = mixed_pages(25)
    pages += [(html.replace("Mark", "Later"), url) for html, url in pages]
    pages += [(article(n), f"https://small{n // 2}.example/{n}") for n in range(20)]
    results, removals = [], []
    for samplers, learners in [(1, 1), (7, 1), (200, 3)]:
        folder = tmp_path / str(samplers)
        random.Random(samplers).shuffle(pages)
        sampled(pages, folder, samplers)
        assert counts(learned(folder, learners))["learned"] == 13
        removals.append(contents(folder / "removals"))
        results.append(markdown_by_url(sorted(pages), BoilerstripExtractor(f"{folder}/removals")))
    assert removals[0] == removals[1]
    assert results[0] == results[1] == results[2]


def test_a_sample_is_bounded_and_a_task_writes_one_file(tmp_path):
    large = [(article(n), f"https://large.example/{n}") for n in range(300)]
    small = [(article(n), f"https://{n}.example/") for n in range(500)]
    assert counts(sampled(large + small, tmp_path))["sampled"] == 510
    assert counts(learned(tmp_path, 3)) == {"sites": 501, "too_few_pages": 500, "learned": 1}
    assert [len(contents(tmp_path / name)) for name in ("samples", "removals")] == [1, 3]


def test_captures_of_one_url_and_stubs_are_no_sample(tmp_path):
    stub = '<meta http-equiv="refresh" content="0; url=/">Moved'
    pages = [(article(0, f"<p>Seen {n} times</p>"), "https://a.example/") for n in range(12)]
    pages += [(f"{stub} {n}", f"https://a.example/old{n}") for n in range(12)]
    assert counts(sampled(pages, tmp_path))["sampled"] == 1


def test_metadata_is_added_as_strings_and_replaces_nothing():
    metadata = {"url": "https://a.example/1", "lang": "mine"}
    (document,) = BoilerstripExtractor().run([Document(article(1), "1", metadata=metadata)])
    assert document.text.startswith("# Article 1")
    expected = {"title": "Article 1 - Acme", "description": "About Article 1", "author": ""}
    assert document.metadata.items() >= (expected | metadata).items()


@pytest.mark.parametrize("url", [None, "", 7, "http://[", "no-site"])
def test_a_page_without_a_site_is_a_single_page(url, tmp_path):
    pages = [(html, url) for html in articles()]
    assert counts(sampled(pages, tmp_path)) == {"total": 6, "no_url": 6}
    learned(tmp_path)
    extractor = BoilerstripExtractor(f"{tmp_path}/removals")
    found = [document.text for document in extractor.run(documents(pages))]
    assert found == [extractor.extract(html) for html in articles()]


def test_bad_pages_are_counted_and_cost_only_themselves(tmp_path):
    bad = [TOO_DEEP, "%PDF-1.4 binary", "<p></p>", None]
    pages = [(html, f"https://a.example/{n}") for n, html in enumerate(articles() + bad)]
    pages.append((article(7, "<p>Half a pair: \ud83d</p>"), "https://a.example/\ud83d"))
    sampled(pages, tmp_path)
    assert counts(learned(tmp_path)) == {"sites": 1, "learned": 1, "bad_pages": 2}
    extractor = BoilerstripExtractor(f"{tmp_path}/removals")
    found = markdown_by_url(pages, extractor)
    assert [PROMO in text for text in found.values()] == [False] * 7
    expected = {"total": 11, "forwarded": 7, "dropped": 4, "clean_error": 3, "empty_page": 1}
    assert counts(extractor).items() >= expected.items()


@pytest.mark.parametrize("writer", [JsonlWriter, ParquetWriter])
def test_what_it_gives_can_be_written(writer, tmp_path):
    stated = r'{"@type": "Article", "author": {"name": "Ann Lee \ud83d"}}'
    pages = [article(0), article(1, f'<script type="application/ld+json">{stated}</script>')]
    converted = BoilerstripExtractor().run(documents((html, "http://a.example/") for html in pages))
    authors = [document.metadata["author"] for document in writer(str(tmp_path)).run(converted)]
    assert [author[:7] for author in authors] == ["", "Ann Lee"]


def test_a_page_that_hangs_or_kills_its_process_costs_only_itself():
    def renderer(html):
        if "Article 1" in html:
            os._exit(1)
        if "Article 3" in html:
            threading.Event().wait()
        return html

    extractor = BoilerstripExtractor(options=ConvertOptions(renderer=renderer, timeout=2))
    pages = [(html, f"https://a.example/{n}") for n, html in enumerate(articles(5))]
    assert [url[-1] for url in markdown_by_url(pages, extractor)] == ["0", "2", "4"]
    assert counts(extractor).items() >= {"timeout": 1, "clean_error": 1}.items()


def test_options_apply_and_an_executor_can_save_them(tmp_path):
    options = ConvertOptions(removals=learn(articles()), css_selectors_to_remove=["h1"])
    found = []
    pipeline = [
        documents([(article(9), "https://a.example/")]),
        BoilerstripExtractor(f"{tmp_path}/never read", options),
        lambda data, rank, tasks: found.extend(data),
    ]
    LocalPipelineExecutor(pipeline, logging_dir=str(tmp_path)).run()
    assert [document.text for document in found] == [convert(article(9), options).content]
    assert json.loads((tmp_path / "stats.json").read_text())[0]["stats"]["forwarded"] == 1
    with pytest.raises(OptionError, match="ConvertOptions"):
        BoilerstripExtractor(options={"timeout": 1})


def test_any_fsspec_location_serves(tmp_path):
    folder = f"memory://{uuid4().hex}"
    found = through_all_stages(mixed_pages(), folder, samplers=3, learners=2)
    assert found == through_all_stages(mixed_pages(), tmp_path)
    assert len(fsspec.filesystem("memory").find(folder)) == 5


def test_a_stage_that_is_run_again_with_other_tasks_replaces_only_its_own_files(tmp_path):
    first = through_all_stages(mixed_pages(), tmp_path, samplers=4, learners=2)
    (tmp_path / "samples" / "notes.txt").write_text("Mine")
    assert through_all_stages(mixed_pages(), tmp_path, samplers=2, learners=1) == first
    names = ["00000-of-00002.samples", "00001-of-00002.samples", "notes.txt"]
    assert sorted(contents(tmp_path / "samples")) == names


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-100])


def spoiled(path, position=100):
    data = bytearray(path.read_bytes())
    data[position] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (cut_short, "is not whole: run the stage that writes it again"),
        (spoiled, "is damaged"),
        *((partial(spoiled, position=at), "is damaged") for at in (15, 16, -14, -22)),
        (lambda path: path.unlink(), "of only 1 of 2 tasks"),
        (lambda path: path.rename(str(path).replace("of-00002", "of-00003")), "2 and 3 tasks"),
        (lambda path: path.parent.rename(path.parent.with_name("moved")), "has no"),
    ],
)
@pytest.mark.parametrize("kind", ["samples", "removals"])
def test_what_an_earlier_stage_left_unfinished_is_refused(kind, harm, message, tmp_path):
    pages = [(article(n), f"https://{n // 2}.example/{n}") for n in range(12)]
    sampled(pages, tmp_path, 2)
    if kind == "removals":
        learned(tmp_path, 2)
    harm(tmp_path / kind / f"00000-of-00002.{kind}")
    with pytest.raises(RemovalsError, match=message):
        if kind == "samples":
            learned(tmp_path)
        markdown_by_url(pages, BoilerstripExtractor(f"{tmp_path}/removals"))
