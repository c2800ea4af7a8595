"""Crawls on loopback: their rate, their memory, and what failures cost."""

import argparse
import shutil
import socket
import subprocess
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import quote, urlsplit

import psutil

from .pages import page
from .spider import crawl

WITHOUT = {"BOILERSTRIP_ENABLED": False}


class Sites(BaseHTTPRequestHandler):
    """A proxy that answers by itself: `http://N-SIZE.example/` is site N, of SIZE pages."""

    def do_GET(self):
        parts = urlsplit(self.path)
        site, size = map(int, parts.hostname.partition(".")[0].split("-"))
        number = int(parts.path[1:])
        links = [n for n in range(4 * number + 1, 4 * number + 5) if n < size]
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page(number, site=site, links=links).encode())

    def log_message(self, *_):
        pass


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def served(handler):
    with Server(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def run(label, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        done = pool.submit(crawl, *arguments).result()
    empty = "" if arguments[2] == WITHOUT else f", {done['empty']} empty"
    print(
        f"{label}: {done['pages']} pages, {done['repeated']} repeated{empty}, "
        f"{done['rate']:.0f} pages/s, peak {max(done['memory']):.0f} MB, log {done['log']}"
    )
    return done


def rate(proxy):
    urls = ["http://0-2000.example/0"]
    run("without the plugin", urls, proxy, WITHOUT)
    run("with it", urls, proxy, {})
    run("with turbohtml", urls, proxy, {"BOILERSTRIP_RENDERER": "turbohtml"})


def broad(proxy):
    sizes = [1 + site % 12 for site in range(5000)]
    urls = [f"http://{site}-{size}.example/0" for site, size in enumerate(sizes)]
    print(f"{len(sizes)} sites have {sum(sizes)} pages")
    run("without the plugin", urls, proxy, WITHOUT)
    run("with it", urls, proxy, {})


def folder(path):
    files = sorted(path.rglob("*.html"))
    print(f"{path.name} has {len(files)} pages")
    with served(partial(Files, directory=path)) as url:
        urls = [f"{url}/{quote(file.relative_to(path).as_posix())}" for file in files]
        without, done = (
            run("without the plugin", urls, None, WITHOUT),
            run("with it", urls, None, {}),
        )
    added = [ours - base for ours, base in zip(done["memory"], without["memory"], strict=True)]
    print("MB added at every 500th page:", *(f"{size:.0f}" for size in added[9::10]))


def kill_worker(count):
    if count == 200:
        psutil.Process().children()[-1].kill()


def block_folder(path, count):
    if count == 200:  # a file in its place stops even root from writing
        shutil.rmtree(path)
        path.touch()


def restart_redis(command, pid, count):
    if count == 200:
        psutil.Process(pid).kill()
    elif count == 400:
        subprocess.run([*command, "--daemonize", "yes"], stdout=subprocess.DEVNULL, check=True)


def failures(proxy):
    urls = [f"http://{site}-12.example/0" for site in range(100)]
    print("1200 pages in each crawl")
    run("a worker killed", urls, proxy, {"BOILERSTRIP_WORKERS": 2}, kill_worker)
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as free:
        store = Path(scratch, "store")
        run(
            "the store blocked",
            urls,
            proxy,
            {"BOILERSTRIP_STORE": store},
            partial(block_folder, store),
        )
        port = str(free.getsockname()[1])
        free.close()
        command = [
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            port,
            "--save",
            "",
            "--dir",
            scratch,
        ]
        command += ["--pidfile", f"{scratch}/pid"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as redis:
            settings = {"BOILERSTRIP_STORE": f"redis://127.0.0.1:{port}"}
            try:
                run(
                    "Redis restarted",
                    urls,
                    proxy,
                    settings,
                    partial(restart_redis, command, redis.pid),
                )
            finally:
                redis.kill()
                subprocess.run(["redis-cli", "-p", port, "shutdown"], check=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=["rate", "broad", "failures", "folder"])
    parser.add_argument("path", nargs="?", type=Path, help="for `folder`: the pages to serve")
    args = parser.parse_args()
    if args.run == "folder":
        folder(args.path or parser.error("name the folder to serve"))
    else:
        with served(Sites) as proxy:
            {"rate": rate, "broad": broad, "failures": failures}[args.run](proxy)


if __name__ == "__main__":
    main()
