"""Compares each page with its last report, and writes the next."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..files import write_atomically
from ..mirror.folder import Mirror
from ..mirror.names import site_of
from .database import Database, PageRow
from .visits import Visits

logger = logging.getLogger(__name__)

# On a site of more pages than this, losing over half of them at once is more likely a fault.
_SMALL_SITE = 20


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    path: Path | None
    with_chunks: bool
    prune: bool
    force_removal: bool
    how_to_force: str
    is_whole: bool  # the crawl ran to its end, over the whole of each site
    was_interrupted: bool


@dataclass
class Report:
    lines: list[dict[str, Any]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


def adopt_pages(database: Database, mirror: Mirror) -> None:
    """Pages that a folder had before it had a history count as reported already."""
    if database.get("adopted", "") is None:
        rows = (
            replace(
                database.page(key) or PageRow(key, key, site_of(key), content), reported=content
            )
            for key, content in mirror.earlier.items()
        )
        database.save_pages(list(rows), [("adopted", "", True)])


def report_changes(
    database: Database, visits: Visits, mirror: Mirror | None, options: ReportOptions
) -> Report:
    visits.keep_links()
    rows = {row.key: _as_written(row, visits, mirror) for row in database.pages()}
    live = {key: row for key, row in rows.items() if row.content and not row.is_removed}
    removed, report = _removed(live, visits, options), Report()
    errors = visits.errors | _refused(live, removed, options, report)
    removed = {key: same_as for key, same_as in removed.items() if key not in errors}
    updated = []
    for key, row in live.items():
        entry = mirror.entries.get(key) if mirror else None
        chunks = (database.get("chunks", key) or {}) if options.with_chunks else {}
        ids = [] if key in removed else chunks.get("ids", row.reported_chunks.split())
        line: dict[str, Any] = {
            "url": row.url,
            "file": entry.file or None if entry else None,
            "status": _status(row, key in removed),
        }
        line |= {"error": errors[key]} if key in errors else {}
        line |= {"same_as": rows[to].url if to in rows else to} if (to := removed.get(key)) else {}
        if options.with_chunks:
            before, now = set(row.reported_chunks.split()), set(ids)
            line["chunks_added"] = [name for name in ids if name not in before]
            line["chunks_removed"] = [
                name for name in row.reported_chunks.split() if name not in now
            ]
        if row.reported or key not in removed:
            report.lines.append(line)
            report.counts[str(line["status"])] += 1
        after = replace(row, reported=row.content, reported_chunks=" ".join(ids))
        if key in removed:
            after = replace(after, reported="", is_removed=1, same_as=removed[key])
        updated.append(after)
    if options.path:
        text = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in report.lines)
        write_atomically(options.path, text.encode(errors="replace"))
    # Whoever stopped the crawl may not read this report, so the next one repeats it.
    if not options.was_interrupted:
        database.save_pages(updated)
    for row in database.pages() if mirror else ():
        if row.is_removed and mirror and mirror.remove(row.key, row.same_as, prune=options.prune):
            report.counts["pruned"] += 1
    return report


def _as_written(row: PageRow, visits: Visits, mirror: Mirror | None) -> PageRow:
    """A report must be true of the files, which a kill or a later pipeline may have left behind."""
    row = replace(row, is_removed=0, same_as="") if row.key in visits.converted else row
    if mirror is None:
        return row
    entry = mirror.entries.get(row.key)
    if entry is None or not entry.file:
        return row if row.reported else replace(row, content="")
    return replace(row, content=entry.content or row.reported)


def _status(row: PageRow, is_removed: bool) -> str:
    if is_removed:
        return "removed"
    return "new" if not row.reported else "unchanged" if row.reported == row.content else "changed"


def _removed(live: Mapping[str, PageRow], visits: Visits, options: ReportOptions) -> dict[str, str]:
    """Each with the page that it is now the same as, if there is one."""
    removed = dict.fromkeys((visits.gone | visits.left_out) & live.keys(), "")
    if options.is_whole:
        sound_sites = {site_of(key) for key in visits.converted}
        lost = visits.unreachable(set(live))
        removed |= {key: "" for key in lost if live[key].site in sound_sites}
    for key in visits.redirects.keys() & live.keys() - visits.converted:
        target = visits.final_target(key)
        if target in visits.errors:
            visits.errors.setdefault(key, visits.errors[target])
        elif target in visits.gone:
            removed[key] = ""
        elif target in visits.answered or target in live or options.is_whole:
            removed[key] = target
    copies = defaultdict(list)
    for row in live.values():
        if row.key not in removed:
            copies[row.content].append(row)
    for rows in copies.values():
        # The page that had this content first keeps it.
        first = min(rows, key=lambda row: (row.reported != row.content, not row.reported, row.key))
        removed |= {row.key: first.key for row in rows if row is not first}
    return removed


def _refused(
    live: Mapping[str, PageRow], removed: Mapping[str, str], options: ReportOptions, report: Report
) -> dict[str, str]:
    """The pages whose removal is refused, each with the reason."""
    known = Counter(row.site for row in live.values() if row.reported)
    going = Counter(live[key].site for key in removed if live[key].reported)
    reasons = {}
    for site, count in going.items():
        if known[site] > _SMALL_SITE and 2 * count > known[site] and not options.force_removal:
            reasons[site] = f"refused to remove {count} of the {known[site]} pages of {site}"
            logger.warning("%s; if they are really gone, %s", reasons[site], options.how_to_force)
            report.counts["refused"] += count
    return {key: reasons[live[key].site] for key in removed if live[key].site in reasons}
