"""Moves elements to where a browser puts them: shadow trees, streamed parts and stray rows."""

import re

from lxml import etree

from ..limits import check_deadline

_PLACEHOLDER_ID = re.compile(r"(.*)[BP](:[0-9a-f]+)")
_TABLE_PARTS = ("tr", "td", "th", "tbody", "thead", "tfoot")
# libxml2 does not close these when the next cell or row starts, as browsers do.
_LEFT_OPEN = frozenset("span font strong em small a div p center sub sup code label".split())
# The parser lets these through, but lxml refuses to have them assigned.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def assemble(root: etree._Element) -> None:
    found = list(root.iter("template", "tr", "td"))
    templates = [element for element in found if element.tag == "template"]
    if templates:
        _place_streamed(root, templates)
    for element in found:
        parent = element.getparent()
        if parent is None:
            continue
        if element.tag != "template":
            if parent.tag in _LEFT_OPEN:
                _close_cell_before(element)
        elif element.get("shadowrootmode") or element.get("shadowroot"):
            _attach_shadow(parent, element)


def _place_streamed(root: etree._Element, templates: list[etree._Element]) -> None:
    """React sends a late part in a hidden element, with a script that moves it into its place."""
    places = {
        f"{match[1]}S{match[2]}": template
        for template in templates
        if (match := _PLACEHOLDER_ID.fullmatch(template.get("id", "")))
    }
    segments = root.xpath("//*[contains(@id, 'S:')]") if places else []
    for segment in segments:
        check_deadline()
        place = places.pop(segment.get("id"), None)
        if place is not None and segment not in place.iterancestors():
            _remove_fallback(place)
            _replace(place, segment.text, list(segment))
            segment.text = None


def _remove_fallback(place: etree._Element) -> None:
    """What is shown meanwhile, such as "Loading…", runs up to the comment `/$`."""
    opening, parent = place.getprevious(), place.getparent()
    if opening is None or isinstance(opening.tag, str) or opening.text != "$?" or parent is None:
        return
    depth, fallback = 1, list[etree._Element]()
    for sibling in place.itersiblings():
        comment = "" if isinstance(sibling.tag, str) else sibling.text or ""
        if comment.startswith("$"):
            depth += 1
        elif comment == "/$":
            depth -= 1
        if not depth:
            place.tail = None
            for element in fallback:
                parent.remove(element)
            return
        fallback.append(sibling)


def _attach_shadow(host: etree._Element, template: etree._Element) -> None:
    """Children that no slot takes stay at the end, though a browser would hide them."""
    check_deadline()
    children: dict[str, list[etree._Element]] = {}
    for child in template.itersiblings():
        children.setdefault(child.get("slot") or "", []).append(child)
    slots = template.iter("slot")
    for slot in [slot for slot in slots if next(slot.iterancestors("template")) is template]:
        name, text = slot.get("name", ""), None
        if not name and (template.tail or "").strip():
            text, template.tail = template.tail, None
        if name in children or text:
            _replace(slot, text, children.pop(name, []))
    template.tag = "div" if host.tag not in ("span", "p") and len(template) > 1 else "span"
    template.attrib.clear()


def _close_cell_before(stray: etree._Element) -> None:
    check_deadline()
    ancestors = stray.iterancestors()
    cell = next((outer for outer in ancestors if outer.tag not in _LEFT_OPEN), None)
    if cell is None or cell.tag not in ("td", "th"):
        return
    parent = cell.getparent()
    row = parent if parent is not None and parent.tag == "tr" else cell
    for part in reversed([stray, *stray.itersiblings(*_TABLE_PARTS)]):
        before = cell if part.tag in ("td", "th") else row
        before.addnext(part)


def _replace(old: etree._Element, text: str | None, elements: list[etree._Element]) -> None:
    """The old element stays as an empty mark, so that the text after it keeps its place."""
    old.clear(keep_tail=True)
    old.tag, old.text = "slot", None
    if text:
        old.text = _CONTROL.sub("", text)
    if elements:
        end = old.makeelement("slot")
        old.addnext(end)  # lxml leaves the old element's tail where it is
        end.tail, old.tail = _CONTROL.sub("", old.tail or ""), None
        for element in elements:
            end.addprevious(element)
