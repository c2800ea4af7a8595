"""Works out what a browser would show of a page, before its content is chosen."""

from collections.abc import Sequence

from ..page import Node, Page
from ..page.building import EarlyVerdict, Folds, build
from ..page.source import Source
from .assembly import assemble
from .embeds import link_embeds
from .styles import apply_styles, separate_words
from .symbols import spell_out_symbols
from .tabs import label_tabs
from .tags import shown_tag
from .twins import drop_twins
from .unshown import add_unshown_text
from .visibility import drop_hidden, may_affect_display


def open_page(
    source: Source, max_depth: int, skip: EarlyVerdict | None = None, folds: Folds | None = None
) -> Page:
    """The page with its parts where scripts would have put them. This may change `source`."""
    assemble(source.root)
    page = Page(source, build(source.root, max_depth, skip, shown_tag, folds))
    if add_unshown_text(page):
        page.close()
        page = Page(source, build(source.root, max_depth, skip, shown_tag, folds))
    return page


def show(page: Page, keep: Sequence[Node] = ()) -> None:
    """Drops what is hidden, other than `keep`, and puts into words what styles and icons say."""
    classes = {names: nodes for names, nodes in page.by_class.items() if may_affect_display(names)}
    drop_hidden(page, classes, keep)
    page.update_texts()
    drop_twins(page, classes, keep)
    label_tabs(page)
    page.update_texts()
    link_embeds(page)
    spell_out_symbols(page, classes)
    apply_styles(page, classes)
    separate_words(page)
