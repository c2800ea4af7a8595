import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest

from .crawling import Crawl
from .mirrors import Mirrored
from .nights.command import Nights
from .server import Server


@pytest.fixture(params=["markdownify", "turbohtml"])
def renderer(request):
    return request.param


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(Server(*args))


@pytest.fixture
def nights(serve, tmp_path):
    return lambda pages, start="/": Nights(serve(pages), tmp_path, start)


@pytest.fixture
def start_crawl(tmp_path):
    with ExitStack() as stack:
        yield lambda *args, **kwargs: stack.enter_context(Crawl(tmp_path, *args, **kwargs))


@pytest.fixture
def crawl(start_crawl):
    return lambda *args, **kwargs: start_crawl(*args, **kwargs).finish()


def program(name):
    path = shutil.which(name)
    if path is None:
        stop = pytest.fail if os.environ.get("TESTS_NEED_ALL_PROGRAMS") else pytest.skip
        stop(f"{name} is not installed")
    return path


@pytest.fixture
def chromium():
    return program("chromium")


class RedisServer:
    def __init__(self, path, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._command = [path, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self._command += ["--dir", str(folder)]

    def start(self):
        self._process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        while self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        pytest.fail("redis-server did not start")

    def kill(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture
def redis_server(tmp_path):
    server = RedisServer(program("redis-server"), tmp_path)
    server.start()
    yield server
    server.kill()


@pytest.fixture
def mirrored(tmp_path):
    return lambda server, *flags, **more: Mirrored(server, tmp_path, *flags, **more)
