"""Compressed JSON Lines, Parquet, standard output, and the fields of a dataset."""

import gzip
import json
import os
import signal
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from pyarrow import parquet

from scrapy_boilerstrip.plugin import ParquetExporter

from .crawling import ENVIRONMENT, QUICK, command, started_command
from .pages import article, framed, linked_site
from .server import PATIENCE, wait_until
from .warcs import DATE, archived, raw_record, response

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

NAMES = ["out.jsonl.gz", "out.jsonl.zst", "out.parquet"]
GERMAN = (
    "Der Hafen bleibt im Winter geschlossen, weil das Eis die Boote beschädigen würde. "
    "Im Frühling öffnen wir wieder, und die Liegeplätze werden dann neu vergeben."
)


def rows_of(path):
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    unpack = {".gz": gzip.decompress, ".zst": zstd.decompress}.get(path.suffix, bytes)
    return [json.loads(line) for line in unpack(path.read_bytes()).splitlines()]


def filled(row):
    return {name: value for name, value in row.items() if value is not None}


def warc_of(count):
    pages = ((f"https://a.example/{n}", response(article(n))) for n in range(count))
    return b"".join(raw_record(*page) for page in pages)


@pytest.fixture
def warc(tmp_path):
    (tmp_path / "a.warc").write_bytes(warc_of(3))
    return "a.warc"


@pytest.mark.parametrize("flags", [[], ["--chunks", "--chunk-size", 400]], ids=["pages", "chunks"])
def test_each_format_of_archive_has_the_same_rows(flags, warc, tmp_path):
    _, out, _ = command("archive", warc, "-o", "-", *flags, cwd=tmp_path)
    expected = [filled(json.loads(line)) for line in out.splitlines()]
    assert len(expected) == (9 if flags else 3)
    assert {row["fetched"] for row in expected} == {DATE}
    for name in NAMES:
        assert command("archive", warc, "-o", name, *flags, cwd=tmp_path)[0] == 0
        assert list(map(filled, rows_of(tmp_path / name))) == expected
    assert {path.name for path in tmp_path.iterdir()} == {warc, *NAMES}


@pytest.mark.crawl
@pytest.mark.parametrize("name", [*NAMES, "-"])
@pytest.mark.parametrize("flags", [[], ["--chunks"]], ids=["pages", "chunks"])
def test_each_format_of_crawl(name, flags, serve, tmp_path):
    server = serve(linked_site(3))
    start = datetime.now(UTC).replace(microsecond=0)
    arguments = ["-o", name, "--field", "fetched", *flags, *QUICK]
    code, out, err = command("crawl", server.url, *arguments, cwd=tmp_path)
    rows = list(map(json.loads, out.splitlines())) if name == "-" else rows_of(tmp_path / name)
    assert (code, len(rows)) == (0, 3), err
    for row in rows:
        assert "Mark" in row["text" if flags else "markdown"]
        assert start <= datetime.fromisoformat(row["fetched"]) <= datetime.now(UTC)
    assert {path.name for path in tmp_path.iterdir()} == {name} - {"-"}


@pytest.mark.parametrize("name", NAMES)
def test_each_format_of_convert(name, tmp_path):
    for n in range(2):
        (tmp_path / f"{n}.html").write_text(article(n))
    assert command("convert", "0.html", "1.html", "-o", name, cwd=tmp_path)[0] == 0
    column = "markdown" if name.endswith(".parquet") else "content"
    titles = [row[column].partition("\n")[0] for row in rows_of(tmp_path / name)]
    assert titles == ["# Article 0", "# Article 1"]
    assert command("convert", "0.html", "--chunks", "-o", name, cwd=tmp_path)[0] == 0
    assert [row["heading_path"] for row in rows_of(tmp_path / name)] == [["Article 0"]]


@pytest.mark.parametrize("name", ["a.ndjson", "a.CSV", "a.md.gz", "a.parquet.gz", "a.json"])
@pytest.mark.parametrize("arguments", [["archive", "a.warc"], ["crawl", "http://127.0.0.1:9/"]])
def test_other_names_of_files_are_refused(name, arguments, warc, tmp_path):
    code, _, err = command(*arguments, "-o", name, cwd=tmp_path)
    assert (code, (tmp_path / name).exists()) == (2, False)
    assert ".jsonl, .jsonl.gz, .jsonl.zst, .parquet" in " ".join(err.split())


@pytest.mark.parametrize("name", ["docs.example.org", "v1.2", "new.csv/", "old.parquet"])
def test_a_folder_stays_a_folder(name, warc, tmp_path):
    (tmp_path / "old.parquet").mkdir()
    assert command("archive", warc, "-o", name, cwd=tmp_path)[0] == 0
    assert len(list((tmp_path / name / "a.example").glob("*.md"))) == 3


def test_parquet_has_one_schema_whatever_the_fields(warc, tmp_path):
    more = [f"--field={name}" for name in ("links", "chunks", "meta", "word_count", "warnings")]
    command("archive", warc, "-o", "few.parquet", cwd=tmp_path)
    command("archive", warc, "-o", "all.parquet", "--metadata", *more, cwd=tmp_path)
    few, every = (parquet.read_table(tmp_path / f"{name}.parquet") for name in ("few", "all"))
    assert few.schema == every.schema
    row = every.to_pylist()[0]
    assert json.loads(row["meta"])["description"] == "About Article 0"
    assert (row["chunks"][0]["heading_path"], row["extra"]) == (["Article 0"], None)


def test_parquet_is_written_in_row_groups(tmp_path):
    pages = (raw_record(f"http://{n}.example/", response(f"<p>Page {n}</p>")) for n in range(2100))
    (tmp_path / "a.warc").write_bytes(b"".join(pages))
    command("archive", "a.warc", "-o", "out.parquet", cwd=tmp_path)
    about = parquet.read_metadata(tmp_path / "out.parquet")
    assert (about.num_rows, about.num_row_groups) == (2100, 3)


def test_parquet_loads_in_hugging_faces_datasets(warc, tmp_path):
    pytest.importorskip("datatrove", reason="its extra brings the package datasets")
    command("archive", warc, "-o", "out.parquet", "--field", "links", cwd=tmp_path)
    script = (
        "import datasets; print(datasets.Dataset.from_parquet('out.parquet')[2]['markdown'][:11])"
    )
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    out = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | offline
    )
    assert out.strip() == b"# Article 2"


@pytest.fixture
def interruptible():
    """A background job ignores Ctrl-C, and so would the processes that it starts."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_is_stopped_leaves_the_earlier_file(name, stop, tmp_path):
    (tmp_path / "a.warc").write_bytes(warc_of(12))
    os.mkfifo(tmp_path / "never.warc")
    (tmp_path / name).write_text("Earlier")
    with started_command("archive", "a.warc", "never.warc", "-o", name, cwd=tmp_path) as process:
        wait_until(lambda: any(tmp_path.glob(".*.tmp")))
        process.send_signal(stop)
        assert process.wait(PATIENCE) != 0
    assert (tmp_path / name).read_text() == "Earlier"
    assert any(tmp_path.glob(".*.tmp")) == (stop == signal.SIGKILL)


def test_the_language_is_told_from_the_text(tmp_path):
    code = "<pre>" + "print('the value of this is not what you want')\n" * 30 + "</pre>"
    pages = {
        "https://de.example/": framed("Hafen", f"<h1>Hafen</h1><p>{GERMAN}</p>{code}"),
        "https://none.example/": "<p>12 345</p>",
    }
    records = b"".join(raw_record(url, response(html)) for url, html in pages.items())
    _, rows, _ = archived(tmp_path, records, flags=["--field", "detected_lang"])
    found = [(row["lang"], row["detected_lang"]) for row in rows.values()]
    assert found == [("en", "de"), (None, None)]


@pytest.mark.parametrize(
    ("package", "flags"),
    [("pyarrow", ["-o", "a.parquet"]), ("py3langid", ["-o", "-", "--field", "detected_lang"])],
)
def test_without_the_extra_the_message_names_it(package, flags, warc, tmp_path):
    script = f"import sys; sys.modules[{package!r}] = None; import scrapy_boilerstrip.__main__"
    done = subprocess.run(
        [sys.executable, "-c", script, "archive", warc, *flags],
        cwd=tmp_path,
        env=ENVIRONMENT,
        capture_output=True,
        check=False,
    )
    assert done.returncode == 1
    assert b"scrapy-boilerstrip[datasets]" in done.stderr


@pytest.mark.crawl
def test_parquet_feeds_keep_a_spiders_own_fields_and_earlier_rows(crawl, serve, tmp_path):
    server = serve(linked_site(3))
    feeds = {"pages.parquet": {"format": "parquet"}, "c.parquet": {"format": "parquet_chunks"}}
    fields = {"markdown": "markdown", "fetched": "seen"}
    for runs in (1, 2):
        done = crawl(server.url, FEEDS=feeds, BOILERSTRIP_FIELDS=fields)
        assert [len(rows_of(tmp_path / name)) for name in feeds] == [3 * runs] * 2
    for row, item in zip(rows_of(tmp_path / "pages.parquet")[3:], done.items, strict=True):
        assert (row["markdown"], row["fetched"]) == (item["markdown"], item["seen"])
        assert json.loads(row["extra"]) == {"page": item["page"]}


@pytest.mark.crawl
def test_a_feed_without_items_is_a_valid_file(crawl, serve, tmp_path):
    crawl(serve({}).url, FEEDS={"out.parquet": {"format": "parquet"}})
    assert rows_of(tmp_path / "out.parquet") == []


@pytest.mark.crawl
def test_a_feed_is_not_added_to_another_programs_file(crawl, serve, tmp_path):
    server = serve(linked_site(3))
    (tmp_path / "out.parquet").write_text("Another's")
    done = crawl(server.url, FEEDS={"out.parquet": {"format": "parquet"}})
    assert "cannot add rows to" in done.all_stats["refusal"]
    assert (server.requested, (tmp_path / "out.parquet").read_text()) == ([], "Another's")


@pytest.mark.parametrize("name", NAMES)
def test_a_file_is_replaced_by_an_empty_result_too_and_keeps_its_mode(name, tmp_path):
    (output := tmp_path / name).touch(0o600)
    assert command("convert", "--chunks", "-o", output, stdin=b"<p></p>")[0] == 0
    assert (rows_of(output), output.stat().st_mode & 0o777) == ([], 0o600)


@pytest.mark.crawl
def test_a_job_does_not_start_on_a_file_that_it_cannot_add_to(serve, tmp_path):
    server = serve(linked_site(3))
    (tmp_path / "out.parquet").write_text("Another's")
    code, _, err = command("crawl", server.url, "-o", "out.parquet", "-s", "JOBDIR=j", cwd=tmp_path)
    assert (code, server.requested, "cannot add rows to" in err) == (1, [], True)


@pytest.mark.crawl
def test_such_a_file_behind_a_placeholder_costs_no_other_feed(crawl, serve, tmp_path):
    (tmp_path / "1.parquet").write_text("Another's")
    feeds = {"%(batch_id)d.parquet": {"format": "parquet"}, "b.parquet": {"format": "parquet"}}
    done = crawl(serve(linked_site(3)).url, FEEDS=feeds)
    assert (done.stat("feed/errors"), len(rows_of(tmp_path / "b.parquet"))) == (1, 3)
    assert (tmp_path / "1.parquet").read_text() == "Another's"


def test_bytes_that_are_no_text_do_not_cost_an_item(tmp_path):
    with (tmp_path / "out.parquet").open("wb") as file:
        exporter = ParquetExporter(file)
        exporter.start_exporting()
        exporter.export_item({"markdown": "Grüße".encode(), "thumbnail": b"\xff\xd8"})
        exporter.finish_exporting()
    (row,) = rows_of(tmp_path / "out.parquet")
    assert (row["markdown"], row["extra"]) == ("Grüße", '{"thumbnail": "ÿØ"}')
