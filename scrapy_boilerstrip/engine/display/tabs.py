"""Puts each tab's label at the top of its panel, since all panels are written one after another."""

from bisect import bisect

from ..limits import check_deadline
from ..page import Node, Page, Verdict

_MOVED = Verdict("tabs", "each label was moved to its panel")
_PANEL_CLASSES = ("tab-pane", "tabbed-block")
_LARGEST_LIST = 500  # in elements


def label_tabs(page: Page) -> None:
    lists = [node for node in page.notable if node.attrs.get("role") == "tablist"]
    lists += page.by_class.get("tabbed-labels", ())
    panels = [box for box in page.boxes if box.attrs and _is_panel(box)] if lists else []
    for tab_list in lists:
        check_deadline()
        if tab_list.dropped or tab_list.descendants > _LARGEST_LIST:
            continue
        inner = [part for part in tab_list.walk() if isinstance(part, Node)]
        tabs = [node for node in inner if node.attrs.get("role") == "tab"] or tab_list.children()
        own = _panels_after(tab_list, panels, len(tabs))
        # If the panels cannot be told, the list stays as it is.
        if tabs and len(own) == len(tabs) and not any(panel.dropped for panel in own):
            for panel, tab in zip(own, tabs, strict=True):
                panel.parts.insert(0, panel.inline("summary", [tab.full_text()]))
            page.drop(tab_list, _MOVED)


def _panels_after(tab_list: Node, panels: list[Node], count: int) -> list[Node]:
    own: list[Node] = []
    for position in range(bisect(panels, tab_list.end, key=lambda p: p.index), len(panels)):
        panel = panels[position]
        group = (own[0] if own else panel).parent or panel
        if len(own) == count or not group.contains(panel):
            break
        if panel.parent is group:
            own.append(panel)
    return own


def _is_panel(node: Node) -> bool:
    names = node.classes
    is_named = "tab" in names and any(name in names.split() for name in _PANEL_CLASSES)
    return (is_named or node.attrs.get("role") == "tabpanel") and node.tag != "pre"
