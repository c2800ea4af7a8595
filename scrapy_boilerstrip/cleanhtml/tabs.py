"""Gives each tab panel the label of its tab, since all panels are written one after another."""

from bisect import bisect

from ..page.page import Page
from ..page.tree import Node

_PANEL_CLASSES = ("tab-pane", "tabbed-block")


def is_tab_list(node: Node) -> bool:
    return node.attrs.get("role") == "tablist" or node.attrs.get("class") == "tabbed-labels"


class Tabs:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._panels: list[Node] | None = None
        self.labels: dict[Node, str] = {}

    def assign(self, tab_list: Node) -> bool:
        """Label the panels of this list. If they cannot be told, the list is written as it is."""
        inner = [part for part in tab_list.walk() if isinstance(part, Node)]
        tabs = [node for node in inner if node.attrs.get("role") == "tab"] or tab_list.children()
        if self._panels is None:
            self._panels = [node for node in self._page.nodes if _is_panel(node)]
        start = bisect(self._panels, tab_list.end, key=lambda panel: panel.index)
        panels: list[Node] = []
        for position in range(start, len(self._panels)):
            panel = self._panels[position]
            group = (panels[0] if panels else panel).parent or panel
            if len(panels) == len(tabs) or not group.contains(panel):
                break
            if panel.parent is group:
                panels.append(panel)
        if not tabs or len(panels) != len(tabs) or any(panel.dropped for panel in panels):
            return False
        self.labels.update(zip(panels, (tab.full_text() for tab in tabs), strict=True))
        return True


def _is_panel(node: Node) -> bool:
    names = node.attrs.get("class", "").split()
    return node.attrs.get("role") == "tabpanel" or any(name in names for name in _PANEL_CLASSES)
