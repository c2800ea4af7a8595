"""`convert`: parses a page, chooses its content, and writes that as Markdown."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from ..base.errors import BoilerstripError, ConversionError, Event, Notice
from ..base.options import ConvertOptions, find_renderer, given_or_default
from .cleanhtml.writer import clean_html
from .content.choice import Choice, choose_content
from .content.scorer import Scorer
from .limits import gc_paused, time_limit
from .metadata.clues import collect
from .page import Node, Page
from .page.resources import active_content
from .page.source import PageInput, read
from .result import Basis, ConvertResult
from .structure import Content, restructure

# "Loading…" or "You need to enable JavaScript to run this app" is all that a shell says.
_SHELL_TEXT = 100
_LARGEST_MOUNT = 2  # in elements: the place that a script will fill
SHELL_WARNING = (
    "the page is an empty JavaScript shell: render it in a browser first, "
    "as `boilerstrip crawl --browser` does"
)


@dataclass(frozen=True)
class Conversion:
    """A result with what the Processor and the plugin need to know about it."""

    result: ConvertResult
    notices: list[Notice]
    fits: bool
    page_bytes: int
    doubt: float = 0.0


def convert(
    page: PageInput, options: ConvertOptions | None = None, *, url: str | None = None
) -> ConvertResult:
    """Turn the content of one page into Markdown."""
    return convert_page(page, url, given_or_default(options, ConvertOptions)).result


def convert_page(
    page: PageInput,
    url: str | None,
    options: ConvertOptions,
    scorer: Scorer | None = None,
    audits: bool = False,
    inspect: Callable[[Page, Choice], None] | None = None,
) -> Conversion:
    """Parse, choose, write. `inspect` may look at the page's verdicts before it is freed."""
    with converting(options):
        parsed, choice = choose_content(read(page, url, options), options, scorer)
        with closing(parsed):
            conversion = _write(parsed, choice, options, audits)
            if inspect is not None:
                inspect(parsed, choice)
        del parsed, choice  # frees the nodes while the garbage collector is still paused
        return conversion


@contextmanager
def converting(options: ConvertOptions) -> Iterator[None]:
    """Bounds the time, and lets none but our own errors out."""
    try:
        with gc_paused(), time_limit(options.timeout):
            yield
    except BoilerstripError:
        raise
    except Exception as error:  # a user's renderer or scorer, or a lack of memory
        raise ConversionError(f"cannot convert the page: {error!r}") from error


def rendered(html: str, options: ConvertOptions) -> str:
    content = find_renderer(options.renderer)(html)
    if not isinstance(content, str):
        raise ConversionError(f"the renderer returned {type(content).__name__}, not a string")
    return content.strip("\n")


def is_shell_page(page: PageInput) -> bool:
    with suppress(BoilerstripError):
        return SHELL_WARNING in convert(page).warnings
    return False


def _write(page: Page, choice: Choice, options: ConvertOptions, audits: bool) -> Conversion:
    blocks = choice.kept_blocks(page)
    restructure(page, Content(page, choice.roots, blocks, choice.protected))
    html, anchors, captions = clean_html(
        page, choice.roots, links=options.include_links, images=options.include_images
    )
    content = rendered(html, options)
    notices = [*choice.notices, *_notices(page, html, choice)]
    clues = collect(page, blocks)
    if profile := options.removals and options.removals.profile:
        clues.learned_site_name = profile.site_name
        clues.constants = profile.constant_dates
    result = ConvertResult(
        content=content,
        title=page.title,
        lang=page.language(),
        canonical_url=page.canonical_url(),
        meta=page.meta,
        link=page.link_map(options.link_rel_tokens_to_remove),
        warnings=[notice.message for notice in notices],
        html=html,
        url=page.source.url,
        _basis=Basis(clues, anchors, options.renderer, captions),
    )
    if audits:
        notices += active_content(choice.roots)
    return Conversion(result, notices, choice.fits, page.source.size, choice.doubt)


def _notices(page: Page, html: str, choice: Choice) -> Iterator[Notice]:
    if page.source.encoding_problem:
        yield Notice(Event.ENCODING, page.source.encoding_problem)
    if (len(html) < _SHELL_TEXT or choice.fell_back) and _is_shell(page):
        yield Notice(Event.SHELL, SHELL_WARNING)
    elif not html:
        yield Notice(Event.EMPTY, "the page is empty: it has no content to convert")


def _is_shell(page: Page) -> bool:
    """It has a script, and a place that waits to be filled or a plea to enable scripts."""
    shown = page.live_boxes()
    text_size = sum(box.own_size - box.own_links for box in shown)
    if not page.by_tag["script"] or text_size >= _SHELL_TEXT:
        return False
    has_template = any(box.dropped and box.dropped.rule.startswith("learned") for box in page.boxes)
    if has_template and any(box.tag == "h1" for box in shown):
        return False  # it is only a short page
    has_mount = any(map(_is_mount, page.nodes))
    return has_mount or bool(page.by_tag["noscript"]) or not page.document.full_text()


def _is_mount(node: Node) -> bool:
    is_named = "-" in node.tag or (node.tag in ("div", "main") and "id" in node.attrs)
    return is_named and node.descendants <= _LARGEST_MOUNT
