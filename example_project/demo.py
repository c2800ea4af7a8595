"""Serves the demo site on loopback, and crawls it with this project."""

import shutil
import subprocess
import sys
from pathlib import Path

from demo_site import served

project = Path(__file__).resolve().parent
pages = project / "out" / "pages"
# Each run has a new port, which is a new site: the last run's files would stay beside it.
shutil.rmtree(pages, ignore_errors=True)
with served() as url:
    crawl = ["scrapy", "crawl", "site", "-a", f"url={url}", "-L", "WARNING"]
    subprocess.run([sys.executable, "-m", *crawl], cwd=project, check=True)
files = sorted(pages.rglob("*.md"))
print(next(file for file in files if file.stem == "predict").read_text(encoding="utf-8"))
print(f"That is one of {len(files)} pages, all in {files[0].parent}")
