"""Their templates. Each function gives the page with that number."""

from .texts import NAMES, each, sentences, title

_SECTIONS = ["Moorings", "Chandlery", "Tides", "Events", "Visitors", "About", "Contact"]


def _frame(name, heading, body):
    menu = each('<li class="menu-item"><a href="/{0}/"><span>{0}</span></a></li>', _SECTIONS)
    legal = each('<li><a href="/{0}">{0}</a></li>', ["Privacy policy", "Terms of use", "Jobs"])
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>{heading} | {name}</title><script src="/app.js"></script></head><body>
<a class="skip" href="#content">Skip to content</a>
<div id="consent"><p>We and our partners use cookies to measure how this site is used.</p>
<button>Accept all</button> <button>Settings</button></div>
<div class="topline"><div class="wrap"><a href="/"><img src="/logo.svg" alt="{name}"></a>
<ul>{menu}</ul><form action="/search"><input name="q"><button>Search</button></form></div></div>
<div class="wrap" id="content">{body}</div>
<div class="base"><div class="wrap"><div class="col"><h4>{name}</h4>
<p>Run by volunteers since 1962, and open on every day of the year.</p></div>
<div class="col"><ul>{legal}</ul></div><p>© 2026 {name}</p></div></div></body></html>"""


def _others(n, count):
    return [(n + 3 * k + 20, title(n + 3 * k + 20)) for k in range(1, count + 1)]


def _trail(*steps):
    links = each('<a href="/{0}/">{0}</a> <span>›</span> ', steps[:-1])
    return f'<div class="path">{links}<span>{steps[-1]}</span></div>'


def shop(n):
    related = each(
        '<li class="product"><a href="/p/{0}"><img src="/{0}.jpg" alt=""><h3>{1}</h3></a>'
        '<span class="price">£{0}.00</span> <a href="/cart?add={0}">Add to basket</a></li>',
        _others(n, 4),
    )
    return _frame("Quayside Stores", title(n), f"""{_trail("Home", "Deck", title(n))}
<div class="product"><div class="gallery"><img src="/{n}.jpg" alt="{title(n)}"></div>
<div class="summary"><h1>{title(n)}</h1><p class="price">£{14 + 3 * n}.50</p>
<form class="cart"><input type="number" value="1"><button>Add to basket</button></form>
<div class="description"><p>{sentences(n, 3)}</p>
<ul><li>Weight: {n + 2} kg</li><li>Finish: galvanised</li></ul></div></div></div>
<section class="related"><h2>You may also like</h2><ul>{related}</ul></section>""")  # fmt: skip


def forum(n):
    posts = each(
        '<div class="post"><dl class="profile"><dt><a href="/member/{0}">{0}</a></dt>'
        "<dd>Posts: {1}</dd><dd>Joined: March 2019</dd></dl>"
        '<div class="postbody"><ul class="buttons"><li><a href="/quote?action=1">Quote</a></li>'
        '<li><a href="/report?action=1">Report</a></li></ul>'
        '<div class="content">{2}</div></div></div>',
        [(NAMES[(n + k) % 8], 31 * k + n, sentences((n, k), 1 + (n + k) % 3)) for k in range(4)],
    )
    trail = _trail("Board", "Repairs", title(n))
    return _frame("Skippers' forum", f"{title(n)} trouble", f"""{trail}
<h1>{title(n)} trouble</h1><div class="actions"><a href="/login">Post a reply</a></div>{posts}
<div class="online"><h3>Who is online</h3>
<p>Users browsing this forum: {n + 2} guests</p></div>""")  # fmt: skip


def news(n):
    headline = f"{title(n)} divides the council"
    teasers = [(k, name, sentences(k, 1)) for k, name in _others(n, 3)]
    more = each(
        '<div class="tile"><h3><a href="/{0}">{1} in the news</a></h3><p>{2}</p></div>', teasers
    )
    replies = each(
        '<li class="comment"><b>{0}</b> says:<p>{1}</p><a href="#respond">Reply</a></li>',
        [(NAMES[k], sentences((n, "c", k), 2)) for k in range(n % 3 + 1)],
    )
    return _frame("The Estuary Post", headline, f"""<div class="story"><h1>{headline}</h1>
<div class="tools"><a href="https://facebook.com/sharer?u={n}">Share</a>
<a href="https://twitter.com/share?u={n}">Tweet</a></div>
<div class="copy"><p>{sentences((n, 1), 3)}</p><p>{sentences((n, 2), 2)}</p>
<div class="signup"><p>Get the Post in your inbox: sign up for our morning newsletter.</p></div>
<blockquote><p>{sentences((n, 3), 1)}</p></blockquote><p>{sentences((n, 4), 3)}</p></div></div>
<div class="rail"><h2>More from the Post</h2>{more}</div>
<div id="comments"><h2>Comments</h2><ol>{replies}</ol></div>""")  # fmt: skip


def docs(n):
    name = title(n).lower().replace(" ", "_")
    tree = each('<li><a href="/api/{0}">{1}</a></li>', [(k, title(k)) for k in range(14)])
    return _frame("Berth API", name, f"""<div class="tree"><ul>{tree}</ul></div>
<div class="doc"><section id="{name}"><h1>{name}<a class="headerlink" href="#{name}">¶</a></h1>
<p>{sentences(n, 2)}</p><div class="highlight-python"><pre>import berth

berth.{name}(depth={n})</pre></div><section id="parameters"><h2>Parameters</h2>
<table><tr><th>Name</th><th>Meaning</th></tr>
<tr><td>depth</td><td>{sentences((n, 1), 1)}</td></tr></table>
<div class="admonition warning"><p class="admonition-title">Warning</p>
<p>This call blocks until the gauge has answered.</p></div>
<p>{sentences((n, 2), 2)}</p></section></section>
<div class="steps"><a rel="prev" href="/api/{n - 1}">« {title(n - 1)}</a>
<a rel="next" href="/api/{n + 1}">{title(n + 1)} »</a></div>
<div class="edit"><a href="/edit/{n}">Edit this page</a></div></div>""")  # fmt: skip


def listing(n):
    entries = each(
        '<div class="result"><h2><a href="/berth/{0}">{1} berth {0}</a></h2><p>{2}</p></div>',
        [(k, title(k), sentences(k, 1)) for k in range(6 * n, 6 * n + 6)],
    )
    filters = each(
        '<li><label><input type="checkbox"> {0} ({1})</label></li>', [("Power", n), ("Water", 7)]
    )
    pages = each('<a href="?page={0}">{0}</a> ', range(1, 6))
    return _frame("Berth finder", f"Berths near {title(n)}", f"""
<div class="refine"><h3>Refine</h3><form><ul>{filters}</ul></form></div>
<div class="results"><h1>Berths near {title(n)}</h1>{entries}
<div class="pages">{pages}</div></div>""")  # fmt: skip
