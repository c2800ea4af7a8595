"""The example project, as its README runs it."""

import json
import shutil
import subprocess
import sys

import pytest

from .crawling import ROOT
from .pages import linked_site

pytestmark = pytest.mark.crawl


@pytest.fixture
def project(tmp_path):
    ignored = shutil.ignore_patterns("out")
    return shutil.copytree(ROOT / "example_project", tmp_path / "project", ignore=ignored)


def run(project, *arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=project, timeout=90).decode()


def test_demo(project):
    assert "13 pages" in run(project, "demo.py")
    pages = [path.read_text(encoding="utf-8") for path in (project / "out" / "pages").rglob("*.md")]
    assert all("```sh" in page for page in pages)
    assert not any(word in page for page in pages for word in ("cookies", "Tidewatch Pro", "©"))


def test_the_output_option_and_a_spiders_own_settings(project, serve):
    url = serve(linked_site(3, extra="<table><tr><td>Cell</td></tr></table>")).url
    run(project, "-m", "scrapy", "crawl", "site", "-a", f"url={url}", "-O", "site.md")
    assert (project / "site.md").read_text().count("Cell") == 3
    run(project, "-m", "scrapy", "crawl", "articles", "-a", f"url={url}")
    lines = (project / "out" / "articles.jsonl").read_text().splitlines()
    assert ["Cell" in json.loads(line)["markdown"] for line in lines] == [False] * 3


def test_the_site_spider(project, serve):
    server = serve(linked_site(3, extra='<p>See <a href="/drafts/new">a draft</a>.</p>'))
    start = ("-a", f"start_urls={server.url}", "-s", "AUTOTHROTTLE_ENABLED=0")
    run(project, "-m", "scrapy", "crawl", "mirror", *start)
    assert len(list((project / "out" / "pages").rglob("*.md"))) == 3
    assert (project / "out" / "urls.jsonl").read_text().count("written") == 3
    assert "/drafts/new" not in server.requested
