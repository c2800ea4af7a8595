"""A web server on loopback for a mapping from path to page."""

import threading
import time
from contextlib import contextmanager, suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# In seconds. Only a test that has hung waits this long.
PATIENCE = 300


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.append(self.path)
        self.server.headers.append(self.headers)
        if gate := self.server.gates.get(self.path):
            gate.wait()
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        name = self.path if self.command == "GET" else f"POST {self.path} {sent}"
        page = self.server.pages.get(name, (404, {}, "<h1>Not found</h1>"))
        page = page(self.headers) if callable(page) else page
        status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
        with suppress(OSError):
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """A page is its HTML, `(status, headers, body)`, or a function of the request headers.

    The answer to a POST is under "POST path body".
    """

    request_queue_size = 128

    def __init__(self, pages, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requested, self.headers, self.gates = pages, [], [], {}
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/"
        self.folder = f"127.0.0.1_{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @contextmanager
    def stalled_at(self, path):
        """Enters when this page is asked for, and answers only on leaving."""
        wait_until(lambda: path in self.requested)
        yield
        self.gates.pop(path).set()

    def gate(self, *paths):
        """These pages are not answered until `stalled_at` lets them go."""
        self.gates |= {path: threading.Event() for path in paths}

    def __exit__(self, *_):
        for gate in self.gates.values():
            gate.set()
        self.shutdown()
        self.server_close()


def redirect(location):
    return 302, {"Location": location}, ""


def with_etag(body, headers=None, sent=None):
    """With a 304 it sends only the tag and the default type. Each whole body goes into `sent`."""
    tag = {"ETag": f'"{sha256(repr(body).encode()).hexdigest()}"'}

    def answer(asked):
        if asked.get("If-None-Match") == tag["ETag"]:
            return 304, tag, ""
        if sent is not None:
            sent.append(body)
        return 200, tag | (headers or {}), body

    return answer


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
