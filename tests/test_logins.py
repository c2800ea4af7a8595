"""A login reaches its own origin and nothing else, also in `explain` and in the browser."""

import ssl
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from socket import MSG_PEEK

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from .crawling import QUICK, command
from .nights.answers import sign_in
from .nights.checks import json_lines
from .pages import anchors, article, linked_site, paragraphs
from .server import Server, redirect

pytestmark = pytest.mark.crawl
SECRET = "marlinspike42"
COOKIE = ("--cookie", f"session={SECRET}")


def for_members(pages, proof=SECRET):
    def guarded(page):
        return lambda asked: page if proof in str(asked) else redirect("/login")

    sign_in_page = sign_in(links=anchors(["/terms"]))
    return {path: guarded(page) for path, page in pages.items()} | {"/login": sign_in_page}


def has_login(server):
    return any(SECRET in str(headers) for headers in server.headers)


def app(n, links=(), before="", after=""):
    """A page that has no text until its script has run."""
    content = f"<h1>View {n}</h1>{paragraphs(n, 3)}{anchors(links)}"
    script = f"<script>root.innerHTML = `{content}`</script>"
    return f'<!doctype html><title>App {n}</title>{before}<div id="root"></div>{script}{after}'


@pytest.fixture
def run(tmp_path):
    def run(url, *flags, env=None, output="out"):
        """Gives all that was written."""
        arguments = ("crawl", url, "-o", output, "--url-list", "urls.jsonl", *QUICK, *flags)
        run.code, _, run.err = command(*arguments, cwd=tmp_path, env=env)
        run.outcomes = {
            "/" + line["url"].split("/", 3)[3]: line["outcome"]
            for line in json_lines(tmp_path / "urls.jsonl")
        }
        return "".join(path.read_text() for path in tmp_path.rglob("*.md"))

    return run


@pytest.fixture
def tls(tmp_path):
    """A server's context, whose self-signed certificate is in `server.pem`."""
    key, now, day = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), timedelta(days=1)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "127.0.0.1")])
    address = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = draft.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (tmp_path / "server.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem", tmp_path / "key.pem")
    return context


@pytest.mark.parametrize("output", ["out", "out.md"])
@pytest.mark.parametrize("answer", [redirect("/login"), sign_in()], ids=["redirect", "in place"])
def test_a_wrong_cookie_fails_and_writes_nothing(serve, run, output, answer):
    server = serve(for_members({}) | {"/": answer, "/terms": article(9)})
    assert (run(server.url, "--cookie", "session=mistyped", output=output), run.code) == ("", 1)
    assert "nothing but a wall: the password form" in run.err


def test_a_crawl_does_not_log_itself_out(serve, run):
    exits = ["/logout", "/users/sign_out", "/index.php?action=logout", "/Special:UserLogout"]
    pages = {
        "/how-to-log-out": article(1),
        "/logout-button": article(2),
        "/go": redirect("/logoff"),
    }
    links = anchors([*exits, *pages]) + '<a href="/bye"> Sign out </a>'
    server = serve(for_members(pages | {"/": article(0, links=links)}))
    assert run(server.url, *COOKIE).count("# Article") == 3
    assert sorted(server.requested) == sorted(["/", "/robots.txt", *pages])
    assert {run.outcomes[path] for path in [*exits, "/bye"]} == {"would log out"}


def test_without_a_login_a_page_about_logging_out_is_a_page(serve, run):
    server = serve({"/": article(0, links=anchors(["/api/logout"])), "/api/logout": article(1)})
    assert "# Article 1" in run(server.url, "--header", "Accept-Language: de")


def test_a_login_in_the_url_is_basic_and_is_never_shown(serve, run, tmp_path):
    basic = "Basic " + b64encode(f"ann:{SECRET}@/".encode()).decode()
    server, other = serve(for_members(linked_site(3), basic)), serve({"/o": article(5)})
    del server.pages["/p2"]
    url = server.url.replace("://", f"://ann:{SECRET}%40%2F@")
    flags = (f"{other.url}o", "--changes", "changes.jsonl", "-s", "LOG_LEVEL=DEBUG")
    assert run(url, *flags, "-s", "JOBDIR=job").count("# Article") == 3
    assert not any("Authorization" in headers for headers in other.headers)
    shown = [run.err, *command("explain", url)[1:], *command("explain", f"{url}p2")[1:]]
    assert "Mark0p0x" in shown[1]
    shown.append(command("crawl", f"http://ann:a/{SECRET}@host/", "-o", "x", cwd=tmp_path)[2])
    shown += (repr(path.read_bytes()) for path in tmp_path.rglob("*") if path.is_file())
    assert not any(SECRET in text or basic in text for text in shown)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_cookies_txt_is_obeyed(serve, run, tmp_path, host):
    rows = [
        (host, "/", "FALSE", 4_000_000_000, "lasting"),
        (f"#HttpOnly_{host}", "/", "FALSE", 0, "session"),
        (host, "/p1", "FALSE", 0, "deep"),
        (host, "/p", "FALSE", 0, "prefix"),
        (host, "/", "FALSE", 1_000_000_000, "expired"),
        (host, "/", "TRUE", 0, "secure"),
        ("example.org", "/", "FALSE", 0, "foreign"),
    ]
    text = "".join("{}\tFALSE\t{}\t{}\t{}\t{}\t1\t\r\n".format(*row) for row in rows)
    (tmp_path / "cookies.txt").write_text(text, encoding="utf-8-sig")
    server = serve(linked_site(2))
    run(server.url.replace("127.0.0.1", host), "--cookie-file", "cookies.txt")
    asked = zip(server.requested, server.headers, strict=True)
    sent = {path: sorted(headers["Cookie"].split("; ")) for path, headers in asked}
    assert sent["/"] == ["lasting=1", "session=1"]
    assert sent["/p1"] == ["deep=1", "lasting=1", "session=1"]


@pytest.mark.parametrize("flags", [(), ("--ignore-robots",)])
def test_a_login_needs_a_certificate_that_can_be_verified(serve, run, tls, flags):
    server = serve(linked_site(1), tls)
    assert (run(server.url, *COOKIE, *flags), run.code, "--insecure" in run.err) == ("", 1, True)
    assert "--insecure" in command("explain", server.url, *COOKIE)[2]
    assert not has_login(server)
    assert "Mark0" in run(server.url)


@pytest.mark.parametrize(
    ("flags", "env"), [(("--insecure",), {}), ((), {"SSL_CERT_FILE": "server.pem"})]
)
def test_a_certificate_can_be_trusted_or_ignored(serve, run, tls, tmp_path, chromium, flags, env):
    server = serve(for_members({"/": app(0), "/plain": article(1)}), tls)
    assert "Mark0p0x" in run(server.url, *COOKIE, "--browser", *flags, env=env), run.err
    report = command("explain", f"{server.url}plain", *COOKIE, *flags, cwd=tmp_path, env=env)[1]
    assert "Mark1p0x" in report


def test_a_login_survives_the_upgrade_to_https(run, tls):
    class Both(Server):
        def get_request(self):
            connection, address = super().get_request()
            is_tls = connection.recv(1, MSG_PEEK) == b"\x16"
            return tls.wrap_socket(connection, server_side=True) if is_tls else connection, address

    with Both(for_members({"/new": article(1)})) as server:
        server.pages["/"] = redirect(server.url.replace("http:", "https:") + "new")
        assert "Mark1p0x" in run(server.url, *COOKIE, "--insecure")
        assert "Mark1p0x" in command("explain", server.url, *COOKIE, "--insecure")[1]


def test_explain_keeps_the_login_within_its_origin(serve):
    other = serve({"/": article(2)})
    pages = {"/old": redirect("/new"), "/new": article(1), "/away": redirect(other.url)}
    server = serve(for_members(pages))
    assert "Mark1p0x" in command("explain", f"{server.url}old", *COOKIE)[1]
    assert "Mark2p0x" in command("explain", f"{server.url}away", *COOKIE)[1]
    assert not has_login(other)


def test_the_browser_keeps_the_login_within_its_origin(serve, run, chromium):
    other = serve({"/": app(9), "/a.js": (200, {"Content-Type": "text/javascript"}, "")})
    fetching = "fetch('/api/old').then(r => r.text()).then(html => root.innerHTML += html)"
    pages = {
        "/": app(0, ["/old", "/away"], after='<script src="/away.js"></script>'),
        "/old": redirect("/new"),
        "/new": app(1, after=f"<script>{fetching}</script>"),
        "/api/old": redirect("/api/new"),
        "/api/new": paragraphs(2),
        "/away": redirect(other.url),
        "/away.js": redirect(f"{other.url}a.js"),
    }
    written = run(serve(for_members(pages)).url, "--browser", *COOKIE, "--header", f"X: {SECRET}")
    assert all(f"Mark{n}p0x" in written for n in range(3))
    assert (other.requested, has_login(other)) == (["/a.js"], False)


def test_the_browser_obeys_robots_txt_on_redirects(serve, run, chromium):
    def with_cookie(asked):
        return (
            app(3)
            if "seen" in str(asked)
            else (302, {"Location": "/set", "Set-Cookie": "seen=1"}, "")
        )

    api = serve({"/": (200, {"Access-Control-Allow-Origin": "*"}, paragraphs(4))})
    data = f"fetch('{api.url}').then(r => r.text()).then(html => root.innerHTML += html)"
    server = serve(
        {
            "/robots.txt": (200, {"Content-Type": "text/plain"}, "User-agent: *\nDisallow: /no"),
            "/": app(0, ["/a", "/b", "/set"], after=f"<script>{data}</script>"),
            "/a": redirect("/no/a"),
            "/b": app(1, after="<script>location = '/no/b'</script>"),
            "/set": with_cookie,
        }
    )
    written = run(server.url, "--browser")
    assert [f"Mark{n}p0x" in written for n in (0, 3, 4)] == [True] * 3
    assert not any(path.startswith("/no") for path in server.requested)
    assert run.outcomes["/no/a"] == run.outcomes["/no/b"] == "forbidden by robots.txt"


def test_a_file_that_never_arrives_costs_no_page(serve, run, chromium):
    tags = [
        '<script async src="/never"></script>',
        '<script src="/never"></script><p>The end.</p>',
        '<link rel="stylesheet" href="/never">',
    ]
    server = serve({f"/{n or ''}": app(n, ["/1", "/2"], after=tag) for n, tag in enumerate(tags)})
    server.gate("/never")
    written = run(server.url, "--browser")
    assert all(text in written for text in ("Mark0p0x", "Mark1p0x", "Mark2p0x", "The end."))
