"""Scores the pictures in the Markdown, which the measure of words cannot see."""

import re
from collections import Counter
from statistics import fmean
from urllib.parse import unquote

from .corpus import CONTENT, OPTIONAL, Page

# A photo goes by its file's stem, which is the same at every size.
_STEM = re.compile(r"([^/\s?#=()]+?)(?:-\d+x\d+)?\.(?:jpe?g|png|webp|avif)", re.IGNORECASE)
_IMAGE = re.compile(r"!\[(?:\\.|[^\]\\])*\]\((\S+)")
_SMALLEST_WIDTH = 100


def picture_scores(pages: list[Page], outputs: list[str]) -> tuple[list[float], list[bool]]:
    """The share of its content's photos that each page kept, and whether it kept a site's one.

    A photo is the site's if most pages have it. Pages without content photos have no share.
    """
    by_page = list(map(_photos, pages))
    counts = Counter(stem for photos in by_page for stem in _stems_of(photos))
    usual = {stem for stem, count in counts.items() if 2 * count > len(pages)}
    shares, has_furniture = [], []
    for photos, markdown in zip(by_page, outputs, strict=True):
        kept = _stems(" ".join(_IMAGE.findall(markdown)))
        wanted = [stems - usual for label, stems in photos if label == CONTENT and stems - usual]
        if wanted:
            shares.append(fmean(not kept.isdisjoint(stems) for stems in wanted))
        allowed = _stems_of([photo for photo in photos if photo[0] in (CONTENT, OPTIONAL)])
        has_furniture.append(bool((kept & usual & _stems_of(photos)) - allowed))
    return shares, has_furniture


def _photos(page: Page) -> list[tuple[int, set[str]]]:
    root, labels = page.labelled_tree()
    found = []
    for image in root.iter("img"):
        width = image.get("width", "")
        if not width.isdigit() or int(width) >= _SMALLEST_WIDTH:
            label = max(labels.get(element, 0) for element in (image, *image.iterancestors()))
            sources = (value for name, value in image.items() if "src" in name)
            found.append((label, _stems(" ".join(sources))))
    return found


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(unquote(text)))


def _stems_of(photos: list[tuple[int, set[str]]]) -> set[str]:
    return {stem for _, stems in photos for stem in stems}
