"""Time and memory at two sizes ten times apart. Linear growth gives ratios near 10."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from scrapy_boilerstrip import ConvertOptions, convert, learn

from .pages import page


def _teasers(number, count):
    card = (
        '<div class="card"><h3><a href="/{0}">The title of entry {0}</a></h3><p>On {0}.</p></div>'
    )
    cards = "".join(card.format(f"{number}-{n}") for n in range(count))
    return page(number, sections=2).replace("</section>", f"</section><div>{cards}</div>", 1)


def _repeated_links(count):
    return "<p>" + "".join(f'and so on to <a href="/{n}">{n}</a> | ' * 2 for n in range(count))


def _buttons(count):
    return f"<p><span>{'<button>Buy</button> ' * count}</span>{'and so on ' * count}"


SHAPES = {
    "page, in sections": (400, lambda n: page(0, sections=n)),
    "table, in rows": (20_000, lambda n: "<table>" + "<tr><td>a <b>b</b><td>c<td>1.5" * n),
    "list, in items": (50_000, lambda n: "<ol>" + "<li>an <i>item</i> of the list" * n),
    "nesting, in levels": (1_500, lambda n: "<div>a few words " * n),
    "icons, in a row": (20_000, lambda n: "<p>Rating" + "<svg></svg>" * n),
    "links, in a row": (8000, _repeated_links),
    "buttons, in a row": (4000, _buttons),
    "tables, nested": (400, lambda n: "<table><tr><td>a few words<td>" * n),
    "menus, nested": (
        400,
        lambda n: '<table class="menu"><tr><td><a href="/">Pie</a><td>$8<td>' * n,
    ),
    "title, in parts": (40_000, lambda n: f"<title>{' | '.join(map(str, range(n)))}</title><p>a"),
    "learn, in teasers": (3000, lambda n: [_teasers(k, n) for k in range(3)]),
    "learn, in pages": (100, lambda n: [page(k) for k in range(n)]),
}


def measure(shape, size, renderer):
    source = SHAPES[shape][1](size)
    options = ConvertOptions(renderer=renderer)
    convert(page(0, sections=1), options)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    times = []
    for _ in range(3):
        start = time.process_time()
        learn(source) if isinstance(source, list) else convert(source, options).headline
        times.append(time.process_time() - start)
        if len(times) == 1:
            kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return min(times) * 1000, kilobytes / 1024


def main():
    # A new process for each run, since the peak of memory never goes down.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for shape, (size, _) in SHAPES.items():
            for renderer in ["markdownify"] + ["turbohtml"] * ("learn" not in shape):
                small, large = (
                    pool.submit(measure, shape, n, renderer).result() for n in (size // 10, size)
                )
                print(
                    f"{shape:<20}{size:>7} {renderer:<12}"
                    f"{large[0]:>7.0f} ms (x{large[0] / small[0]:.1f})"
                    f"{large[1]:>6.0f} MB (a tenth of the size: {small[1]:.0f} MB)"
                )


if __name__ == "__main__":
    main()
