"""`convert_document`, and documents in the command `convert`."""

import json
import pickle
import re
import subprocess
import sys
from io import BytesIO

import cmarkgfm
import pytest
from PIL import Image

from scrapy_boilerstrip import (
    ConvertOptions,
    PageError,
    PageTimeoutError,
    PageTooLargeError,
    convert_document,
)

from .crawling import ENVIRONMENT, command
from .documents import FOOT, HEAD, body, docx, epub, lines, manual, odt, pdf, pptx, xlsx
from .pages import article

URL = "https://example.org/files/manual.pdf"
WORDS = ("clock", "cable", "gauge", "float", "valve")
MARKUP = "<script>alert(1)</script> 2*3*4 [a](b) `c` &amp;"
NOTES = "---\ntitle: Field notes\n---\n\n"
NOTES += "Setext\n======\n\n* a_b  \n* <kbd>[c](../c.md)</kbd>\n\n\tx = 1"


def markdown(pages):
    return convert_document(pdf(pages)).content


def shown(content):
    return cmarkgfm.github_flavored_markdown_to_html(content)


def test_a_pdf_loses_its_heads_footers_and_numbers_and_nothing_else():
    result = convert_document(manual(), url=URL)
    assert not re.search(f"{HEAD}|{FOOT}|Page", result.content)
    assert re.findall("^# (.*)", result.content, re.M) == [f"Station {n}" for n in (1, 2, 3, 4)]
    assert len(re.findall(r"Marks\dl\dx", result.content)) == 4 * 8
    assert (result.title, result.published, result.warnings) == ("Station 1", "2024-03-05", [])


def test_each_chunk_links_to_the_page_that_has_its_text():
    result = pickle.loads(pickle.dumps(convert_document(manual(), url=URL)))
    for size in (200, 5000):
        for chunk in result.chunks(size):
            [page] = set(re.findall(r"Marks(\d)", chunk.text))
            assert (chunk.url, chunk.heading_path) == (f"{URL}#page={page}", [f"Station {page}"])


@pytest.mark.parametrize(
    "margin",
    [
        lambda n: [(f"Chapter {n // 3 + 1}: Tides", 72, 50), (str(n + 40), 500, 50)],
        lambda n: [
            (f"Topic {'abcdefg'[n]}", 72 + 380 * (n % 2), 50),
            (str(n), 500 - 428 * (n % 2), 50),
        ],
        lambda n: [(["i", "ii", "iii", "iv", "v", "vi"][n - 1], 300, 800)],
        lambda n: [(f"- {n} -", 300, 800)],
        lambda n: [(f"Acme Ltd | Page {n}", 200, 800)],
        lambda n: [("Acme Ltd", 72, 40, 9), ("Issue of May 2024", 72, 52, 9)],
        lambda n: [("Tides" if n % 2 else "Acme Ltd", 72, 50), (f"{n}/6", 300, 800)][n % 2 :],
    ],
)
def test_kinds_of_running_text(margin):
    bare = markdown([body(n) for n in range(1, 7)])
    found = markdown([[*margin(n), *body(n)] for n in range(1, 7)])
    assert found.removeprefix("Acme Ltd\n\n") == bare or found.replace("Acme Ltd\n\n", "") == bare


@pytest.mark.parametrize(
    ("page", "kept"),
    [
        (lambda n: [(f"Question {n}", 72, 60, 16), *body(n)], "Question"),
        (lambda n: [(f"Step {n}", 72, 60), *body(n)], "Step"),
        (lambda n: [*body(n), (f"{n} A note on tide {'abcdefg'[n]}.", 72, 800, 9)], "A note"),
        (lambda n: [*body(n), (str(n * 17), 300, 800)], r"\b(?:17|34|51|68|85|102)\b"),
        (lambda n: [*body(n), ("Rinse the sensor.", 72, 100 + 14 * 8)], "Rinse"),
        (
            lambda n: [
                (text, x, 60 + 20 * row)
                for row, cells in enumerate([("Port", "Height"), (f"Bay{n}", f"{n}.5 m")])
                for text, x in zip(cells, (72, 300), strict=True)
            ],
            "Height",
        ),
    ],
)
def test_content_that_only_looks_like_running_text(page, kept):
    assert len(re.findall(kept, markdown([page(n) for n in range(1, 7)]))) == 6


def test_slides_that_build_up_keep_each_line():
    points = ["Moor the boat", "Lower the sensor", "Start the logger"]
    steps = [[(text, 72, 100 + 40 * n) for n, text in enumerate(points[:k])] for k in (1, 2, 3, 3)]
    found = markdown([*steps, *(body(n, 300) for n in range(6))])
    assert all(point in found for point in points)


def test_code_lists_and_broken_words():
    text = "The logger keeps every measurement that the sensor takes, and writes each measure-"
    page = [
        *lines([text, "ment to its card. Start it like this:"]),
        *lines(["if tide > 2:"], 140, 90, 11, "courier"),
        *lines(["log(tide * 2)"], 154, 90 + 4 * 6.6, 11, "courier"),
        *lines(["1. Moor the boat.", "2. Lower the sensor."], 190),
    ]
    assert markdown([page]).endswith(
        "each measurement to its card. Start it like this:\n\n"
        "```\nif tide > 2:\n    log(tide * 2)\n```\n\n1. Moor the boat.\n2. Lower the sensor."
    )


def test_a_sentence_over_the_end_of_a_page_stays_whole():
    found = markdown([lines(["The tide turns when the"]), lines(["moon sets. Then it falls."])])
    assert found == "The tide turns when the moon sets.\n\nThen it falls."


def test_columns_are_read_one_after_the_other():
    left, right = (
        [f"{side}{n} harbour lantern meadow copper violin" for n in range(30)] for side in "LR"
    )
    by_rows = sorted([*lines(left), *lines(right, left=320)], key=lambda line: line[2])
    assert re.findall(r"[LR]\d+", markdown([by_rows])) == [text.split()[0] for text in left + right]


def test_a_table_stays_a_table():
    def prepare(document):
        document.add_page()
        document.set_font("helvetica", size=11)
        with document.table(
            [("Port", "High", "Low"), *[(f"Bay {n}", "4.5", "0.2") for n in "ABC"]]
        ):
            pass

    found = convert_document(pdf([], prepare=prepare)).content
    assert found.startswith("| Port | High | Low |\n| --- | --- | --- |\n| Bay A | 4.5 | 0.2 |")


def test_a_page_of_dots_is_not_taken_for_garbled():
    entries = [f"{n} Station {'. ' * 50} {n * 3}" for n in range(1, 30)]
    assert markdown([lines(entries), body(1)]).count("Station") == len(entries)


@pytest.mark.parametrize("make", [docx, xlsx, pptx, odt, epub])
def test_office_formats(make):
    result = convert_document(make(MARKUP.replace("&", "&amp;").replace("<", "&lt;")))
    assert MARKUP in result.text and "<script" not in shown(result.content)
    assert (result.title, result.author) == ("The tide book", "Mara Quill")
    assert "2\\*3" in result.chunks()[-1].text


def test_a_pdfs_text_stays_text():
    result = convert_document(pdf([lines([MARKUP]) + lines(["# no heading"], 200)]))
    assert result.text == f"{MARKUP}\n\n# no heading"
    assert not re.search("<(?:script|h1|em|a |code)", shown(result.content))


def with_picture(document):
    picture = BytesIO()
    Image.new("L", (600, 800), 200).save(picture, "PNG")
    document.add_page()
    document.image(picture, 0, 0, 595, 842)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([], prepare=with_picture), "is a scan"),
        (manual(prepare=lambda document: document.set_encryption("owner", "user")), "locked"),
        (manual()[:300], "damaged"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 9, "damaged"),
        (docx("Tides")[:-200], "damaged"),
        (b"\x89PNG\r\n" + bytes(99), "an image"),
    ],
    ids=["scan", "locked", "cut short", "noise", "cut docx", "image"],
)
def test_what_cannot_be_read_names_its_cause(data, cause):
    with pytest.raises(PageError, match=cause):
        convert_document(data)


def test_a_scanned_page_among_others_is_named():
    result = convert_document(pdf([body(1)], prepare=with_picture), url=URL)
    assert "page 1 has only a scan" in result.warnings[0]
    assert result.chunks()[0].url == f"{URL}#page=2"


def test_a_pdf_that_only_forbids_copying_opens():
    locked = manual(prepare=lambda document: document.set_encryption("owner"))
    assert convert_document(locked).content == convert_document(manual()).content


@pytest.mark.parametrize(
    ("data", "limit", "error"),
    [
        (manual(), {"max_bytes": 500}, PageTooLargeError),
        (manual(), {"timeout": 0.001}, PageTimeoutError),
        (docx("tide " * 100_000), {"max_bytes": 100_000}, PageTooLargeError),
        (docx("tide " * 10_000_000), {"max_memory": 80_000_000}, PageTooLargeError),
    ],
    ids=["size", "time", "unpacked size", "memory"],
)
def test_limits(data, limit, error):
    with pytest.raises(error, match=next(iter(limit))):
        convert_document(data, ConvertOptions(**limit))


def test_a_reader_that_crashes_costs_only_its_document(tmp_path, monkeypatch):
    (tmp_path / "pdf_inspector.py").write_text("import os; os.abort()")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(PageError, match="crashed its reader"):
        convert_document(manual())
    assert convert_document(docx("Tides")).content == "Tides"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["notes.md", "NOTES.TXT"])
def test_markdown_and_text_pass_through(name, encoding, tmp_path):
    text = f"{NOTES} # café\n"
    (tmp_path / name).write_text(text, encoding, newline="\r\n")
    assert command("convert", name, cwd=tmp_path) == (0, text, "")


def test_markdown_has_a_title_links_and_chunks():
    result = convert_document(NOTES.encode(), url="https://example.org/a/b.md")
    assert (result.content, result.title) == (NOTES, "Field notes")
    assert [link.url for link in result.links] == ["https://example.org/c.md"]
    assert result.chunks()[0].heading_path == ["Setext"]
    assert "](" not in convert_document(NOTES, ConvertOptions(include_links=False)).content


def test_a_name_is_no_document():
    with pytest.raises(PageError, match="give a Path"):
        convert_document("manual.pdf")


@pytest.fixture
def folder(tmp_path):
    files = {"a.html": article(1).encode(), "b.PDF": manual(), "c.docx": docx("Tides")}
    files |= {"d.md": NOTES.encode(), "robots.txt": b"User-agent: *"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


@pytest.mark.parametrize("workers", [0, 2])
def test_a_folder_with_a_bad_document(folder, workers):
    (folder / "bad.pdf").write_bytes(manual()[:300])
    for _ in range(2):  # its own output is no input
        code, _, err = command("convert", ".", "-o", "out", "--workers", workers, cwd=folder)
        assert code == 1 and re.fullmatch(r"boilerstrip: error: bad.pdf: .*damaged.*\n", err)
        assert sorted(file.stem for file in (folder / "out").rglob("*")) == list("abcd")


def test_a_document_from_standard_input():
    _, out, _ = command("convert", "--chunks", "--url", URL, stdin=manual())
    assert [json.loads(line)["url"][-6:] for line in out.splitlines()][-1] == "page=4"


@pytest.mark.parametrize("pages", [".", "d.docx d.md"])
def test_the_users_own_markdown_is_not_overwritten(folder, pages):
    (folder / "d.docx").write_bytes(docx("Tides"))
    assert command("convert", *pages.split(), "-o", "./", "--metadata", cwd=folder)[0] == 0
    assert (folder / "d.md").read_text() == NOTES and "Tides" in (folder / "d.docx.md").read_text()


def without_extra(*arguments, cwd):
    script = "import sys; sys.modules.update(anydoc=None, pdf_inspector=None, mcp=None); "
    script += "from scrapy_boilerstrip.cli import main; main()"
    line = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(line, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(("arguments", "code"), [("b.PDF c.docx d.md", 1), (".", 0)])
def test_without_the_extra_one_message_says_what_to_install(folder, arguments, code):
    found, out, err = without_extra("convert", *arguments.split(), cwd=folder)
    assert found == code and "Setext" in out
    assert err.count("\n") == 1 and "scrapy-boilerstrip[documents]" in err


def cells(rows, top=100, step=18):
    return [
        (text, 72 + 110 * column, top + step * n)
        for n, row in enumerate(rows)
        for column, text in enumerate(row)
        if text
    ]


def test_a_table_without_borders_keeps_its_empty_cells():
    rows = [("Model", "Wifi", "GPS"), ("Basic", "yes", ""), ("Field", "", "yes")]
    assert markdown([cells(rows)]).endswith("| Basic | yes |  |\n| Field |  | yes |")


@pytest.mark.parametrize(
    ("pages", "kept"),
    [
        ([cells([("Bolts", "12"), ("Wrench", "1")], step=40)], "Wrench 1"),
        ([[*cells([("Invoice:", f"{41 + n}")], 60), *body(n)] for n in range(3)], "Invoice: 42"),
        ([[*cells([("Results", f"{2021 + n}")], 60), *body(n)] for n in range(3)], "Results 2022"),
        ([cells([(f"Dear {n},",), ("Rents rise.",)], step=30) for n in "ABC"], "Rents rise."),
        ([[("Opening 500", 72, 100), ("- 1.20 withdrawal", 72, 130)]], "\\- 1.20"),
    ],
    ids=["quantity", "invoices", "years", "form letters", "minus"],
)
def test_figures_and_form_letters_stay(pages, kept):
    assert kept in markdown(pages)


def test_cells_of_one_length_are_no_columns_of_prose():
    rows = [(f"The {word} is out of order", f"Replace the {word} at once") for word in WORDS]
    page = [
        (text, 72 + 200 * k, 100 + 18 * n)
        for n, row in enumerate(rows)
        for k, text in enumerate(row)
    ]
    assert "| The cable is out of order | Replace the cable at once |" in markdown([page])


def test_a_browsers_header_with_a_date():
    header = [("1/2/27, 6:21 PM", 24, 22, 8), ("Tides", 300, 22, 8)]
    pages = [[*header, *body(n), (f"{n}/3", 560, 820, 8)] for n in (1, 2, 3)]
    assert markdown(pages) == markdown([body(n) for n in (1, 2, 3)])


def test_columns_with_a_narrow_gutter_under_a_title():
    texts = [
        f"{side}{n} harbour lantern meadow copper violin" for side in "LR" for n in range(10, 30)
    ]
    title = ("A title that is long enough to reach over both columns", 72, 70, 14)
    found = markdown([[title, *lines(texts[:20]), *lines(texts[20:], left=285)]])
    assert found.startswith("# A title") and " ".join(found.split()).endswith(" ".join(texts))


def test_the_text_that_ocr_has_laid_over_a_scan():
    def prepare(document):
        for n in (1, 2, 3):
            with_picture(document)
            document.set_font("helvetica", size=11)
            document.text_mode = "INVISIBLE"
            for text, x, y in [(HEAD, 72, 50), *body(n)]:
                document.text(x, y, text)

    result = convert_document(pdf([], prepare=prepare))
    assert result.text.split() == markdown([body(n) for n in (1, 2, 3)]).split()
    assert not result.warnings


def test_a_run_of_pages_without_text_is_named():
    assert not convert_document(pdf([body(1), [], body(3)])).warnings
    assert (
        "pages 2, 3 have no text" in convert_document(pdf([body(1), [], [], body(4)])).warnings[0]
    )


def test_plain_text_is_no_markdown_in_its_chunks():
    text = "# Use the <table> tag\nin __init__.py if a<b and c>d\n\n[Note]: important"
    [chunk] = convert_document(text.encode(), url="https://example.org/a.txt").chunks()
    assert convert_document(chunk.text).text == text


def test_html_saved_as_text_is_a_page_and_piped_markdown_is_not(tmp_path):
    (tmp_path / "page.txt").write_text("<!-- saved --><div><h1>Tides</h1></div>")
    assert command("convert", tmp_path / "page.txt")[1] == "# Tides\n"
    assert command("convert", stdin=NOTES.encode())[1] == f"{NOTES}\n"
