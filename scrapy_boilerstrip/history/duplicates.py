"""Says which pages share their content, and sees to it that one of each group has a file."""

from collections.abc import Container, Mapping
from dataclasses import replace

from .night import Page


def with_twins(
    pages: Mapping[str, Page],
    known: Mapping[str, Page],
    twins: Mapping[str, str],
    read: Container[str],
) -> dict[str, Page]:
    """The pages, with tonight's `twins`. An earlier pair holds until both are `read` again."""

    def original_of(key: str) -> str:
        earlier = known[key].twin_of if key in known else ""
        was_compared = key in read and earlier in read
        if key in read and twins.get(key, "") in read:
            return twins[key]
        return "" if was_compared else earlier

    def paired(key: str, page: Page) -> Page:
        original = original_of(key)
        is_new_twin = bool(original) and key not in known
        return replace(page, twin_of=original, is_listed=page.is_listed and not is_new_twin)

    return {key: paired(key, page) for key, page in pages.items()}


def shared_content(key: str, pages: Mapping[str, Page]) -> str:
    """A digest that a page has in common with its copies and its twins."""
    passed = {key}
    while (original := pages[key].twin_of) in pages and original not in passed:
        passed.add(original)
        key = original
    return pages[key].content


def give_files(pages: dict[str, Page], whole: Container[str]) -> dict[str, str]:
    """Lists a duplicate whose owner has gone or changed. Gives the owner of each other one.

    `whole` are the pages that were read whole tonight.
    """
    contents = {key: shared_content(key, pages) for key in pages}
    by_content = {contents[key]: key for key, page in pages.items() if page.is_listed}
    unlisted = [key for key, page in pages.items() if not page.is_listed]
    owners = {}
    for key in sorted(unlisted, key=lambda key: (key not in whole, bool(pages[key].twin_of), key)):
        if (owner := by_content.setdefault(contents[key], key)) != key:
            owners[key] = owner
    for key, page in pages.items():
        owner = owners.get(key, key)
        is_twin = pages[owner].content != page.content
        pages[key] = replace(page, is_listed=owner == key, twin_of=owner if is_twin else "")
    return owners
