"""What a site sends in place of its pages on a bad night."""

from ..pages import framed

NOINDEX = '<meta name="robots" content="noindex">'
WALL_WORDS = ("making things better", "session has ended", "Checking your browser")
JSON = 200, {"Content-Type": "application/json"}, '{"error": "the database is not ready"}'
PDF = 200, {"Content-Type": "application/pdf"}, b"%PDF-1.4"
ERROR = 500, {}, "Oops"
GONE = 404, {}, "<h1>Not found</h1>"


def notice(path="", *, links=""):
    """In the site's template, and with an id and a path of its own."""
    text = (
        f"We are making things better, so {path} is closed. Quote ticket t{len(path)} if you call."
    )
    return framed("Back soon", f"<h1>Maintenance</h1><p>{text}</p>", links=links)


def sign_in(*, links=""):
    form = '<form method="post"><input name="user"><input name="word" type="password"></form>'
    text = "<p>Your session has ended. Please sign in to go on.</p>"
    return framed("Sign in", f"<h1>Sign in</h1>{text}{form}", links=links)


def challenge(path=""):
    return (
        '<html><head><title>Just a moment</title></head><body><div id="shield"><h1>One moment</h1>'
        f"<p>Checking your browser before you may enter. Ray r{len(path)}.</p></div></body></html>"
    )


def with_noindex(html):
    return html.replace("</head>", f"{NOINDEX}</head>")


def cut_short(text):
    return text[: len(text) * 2 // 3]


def sitemap(url, paths):
    entries = "".join(f"<url><loc>{url}{path[1:]}</loc></url>\n" for path in paths)
    return f'<?xml version="1.0"?>\n<urlset>\n{entries}</urlset>\n'


def as_xml(text):
    return 200, {"Content-Type": "application/xml"}, text
