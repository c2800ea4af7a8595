"""Puts the report together as one self-contained page."""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files

from ...base.options import ConvertOptions
from ...engine.content.knowledge import knowledge_of
from ...engine.content.scorer import Scorer
from ...engine.conversion import convert_page
from ...engine.page.source import PageInput
from .drawing import Drawing, Part, Region

# A second line of defence: the report holds no script and no URL to begin with.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def explain(
    page: PageInput, url: str | None, options: ConvertOptions, scorer: Scorer | None = None
) -> str:
    drawing = Drawing(knowledge_of(options.removals))
    result = convert_page(page, url, options, scorer, inspect=drawing.draw).result
    kept = sum(region.size for region in drawing.regions if region.is_kept)
    share = kept / max(sum(region.size for region in drawing.regions), 1)
    title = escape(result.title or "Untitled page")
    basis = "with the site's removals" if options.removals else "from this page alone"
    warnings = "".join(f'<p class="warning">{escape(warning)}</p>' for warning in result.warnings)
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>What was stripped from {title}</title>
<style>{style}</style>
</head>
<body>
<header>
<h1 dir="auto">{title}</h1>
<p>{escape(result.url or "")}</p>
<p><meter value="{share:.2f}"></meter> <b>{share:.0%}</b> of the text kept, judged {basis}</p>
{warnings}{_summary(drawing.regions)}{_parts(drawing.parts)}
</header>
<main>
<section><h2>The page</h2><div id="page" dir="auto">{drawing.html}</div></section>
<section><h2>The Markdown</h2><pre id="markdown">{escape(result.content)}</pre></section>
</main>
</body>
</html>
"""


def _summary(regions: Sequence[Region]) -> str:
    rows = "".join(
        f'<tr><td><a href="#r{number}"><code>{escape(region.selector)}</code></a></td>'
        f"<td>{'kept' if region.is_kept else 'removed'}</td><td>{region.size:,}</td>"
        f"<td>{escape(region.verdict.rule)}</td><td>{escape(region.verdict.reason)}</td></tr>"
        for number, region in enumerate(regions, 1)
    )
    return (
        f"<details id='regions'><summary>All {len(regions)} regions</summary><table><tr>"
        "<th>Selector</th><th>Verdict</th><th>Characters</th><th>Rule</th><th>Reason</th>"
        f"</tr>{rows}</table></details>"
    )


def _parts(parts: Mapping[str, Part]) -> str:
    rows = "".join(
        f'<tr><td><code class="selector">{escape(selector)}</code></td>'
        f"<td>{'kept' if part.is_kept else 'removed'}</td>"
        f'<td dir="auto">{escape(part.opening)}</td></tr>'
        for selector, part in parts.items()
    )
    return (
        f"<details id='parts'><summary>Selectors for {len(parts)} parts of them</summary><table>"
        f"<tr><th>Selector</th><th>Verdict</th><th>Text</th></tr>{rows}</table></details>"
    )
