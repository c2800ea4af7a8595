"""Scores PDFs against their twins in HTML, beside the Markdown of the bare libraries.

python -m benchmarks.documents /usr/share/R/doc/manual
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean

import anydoc
import cmarkgfm
import parsel
import pdf_inspector
from cmarkgfm.cmark import Options

from scrapy_boilerstrip import convert_document

from .quality.metric import WORD, text_runs

TOOLS = {
    "ours": lambda data: convert_document(data).content,
    "pdf-inspector": lambda data: pdf_inspector.process_pdf_bytes(data).markdown,
    "firecrawl-anydoc": anydoc.to_markdown_bytes,
}
# Texinfo's "Next, Previous, Up" over each section, and its second table of contents under it.
NAVIGATION = ".header, .nav-panel, .section-toc, .mini-toc"
RUNNING_HEAD = re.compile(r"(?:Chapter \d+|Appendix [A-Z]): [A-Z]")
PHRASE = 4  # words


def text_of(root) -> str:
    return "".join(run for _, run in text_runs(root, {}))


def phrases(text: str, length: int) -> Counter[tuple[str, ...]]:
    words = WORD.findall(text.lower())
    return Counter(zip(*(words[start:] for start in range(length)), strict=False))


def precision_and_recall(found: Counter, wanted: Counter) -> tuple[float, float]:
    shared = (found & wanted).total()
    return shared / max(found.total(), 1), shared / max(wanted.total(), 1)


def f1(found: Counter, wanted: Counter) -> float:
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def headings(page: parsel.Selector) -> Counter[str]:
    texts = (text_of(each.root) for each in page.css("h1, h2, h3, h4, h5, h6"))
    names = ("".join(WORD.findall(text.lower())) for text in texts)
    return Counter(name for name in names if not name.isdigit())  # Texinfo's footnotes have those


def code_lines(page: parsel.Selector) -> Counter[str]:
    lines = (line for each in page.css("pre") for line in text_of(each.root).splitlines())
    return Counter(filter(None, ("".join(WORD.findall(line)) for line in lines)))


def scores(markdown: str, twin: parsel.Selector) -> dict[str, float]:
    html = cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)
    page = parsel.Selector(text=f"<body>{html}</body>", type="html")
    found, wanted = text_of(page.root), text_of(twin.root)
    precision, recall = precision_and_recall(phrases(found, 1), phrases(wanted, 1))
    return {
        "precision": precision,
        "recall": recall,
        "words": f1(phrases(found, 1), phrases(wanted, 1)),
        "phrases": f1(phrases(found, PHRASE), phrases(wanted, PHRASE)),
        "headings": f1(headings(page), headings(twin)),
        "code": f1(code_lines(page), code_lines(twin)),
        "heads": len(RUNNING_HEAD.findall(found)) - len(RUNNING_HEAD.findall(wanted)),
    }


def main(folder: Path) -> None:
    pdfs = [path for path in sorted(folder.glob("*.pdf")) if path.with_suffix(".html").exists()]
    for name, tool in TOOLS.items():
        rows = []
        for path in pdfs:
            twin = parsel.Selector(
                text=path.with_suffix(".html").read_text("utf-8", "replace"), type="html"
            )
            twin.css(NAVIGATION).drop()
            start = time.perf_counter()
            try:
                markdown = tool(path.read_bytes())
            except anydoc.ConvertError as error:
                print(f"{name:17} {path.stem:8} refused: {error}")
                continue
            seconds = time.perf_counter() - start
            rows.append(scores(markdown, twin) | {"seconds": seconds})
            print(f"{name:17} {path.stem:8}", *(f"{k} {v:.3f}" for k, v in rows[-1].items()))
        means = (f"{key} {mean(row[key] for row in rows):.3f}" for key in next(iter(rows), ()))
        print(f"{name:17} mean of {len(rows)}", *means)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
