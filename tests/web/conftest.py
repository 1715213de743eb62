import os
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager
from html import escape

import httpx
import pytest
import uvicorn

import collodb
from collodb.web.access import Access
from collodb.web.calls import Limits
from collodb.web.server import create_app

TOKEN = "a-test-token"
LIMITS = {"seconds": 60, "rows": 100_000, "memory_mb": 1000, "upload_mb": 200}
MARKUP = "<img src=x onerror=alert(1)>"


@contextmanager
def serving(index, writes=False, names=(), **limits):
    """A client of a real server, which runs in a thread on a free port of this machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COLLODB_TOKEN", TOKEN)
        app = create_app(index, Access.of("127.0.0.1", writes, names), Limits(**LIMITS | limits))
    server = uvicorn.Server(uvicorn.Config(app, ws="none", log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda index, **options: stack.enter_context(serving(index, **options))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, rows):
    """The usual rows, and some whose text, ids and fields could be taken for markup."""
    index = collodb.Index(tmp_path_factory.mktemp("web") / "news.duckdb")
    odd = [
        {
            "id": f"{MARKUP}\"'{nth}",
            "text": f"Odd goods {escape(MARKUP)} sell well.",
            MARKUP: MARKUP,
        }
        for nth in range(3)
    ]
    others = [
        {"id": "arabic", "text": "اجتمعت الأمم المتحدة اليوم. قالت الأمم المتحدة إن السلام ممكن."},
        {"id": "chinese", "text": "联合国安全理事会今天开会。联合国安全理事会通过了决议。"},
    ]
    index.add([*rows, *odd, *others])
    return index


@pytest.fixture(scope="session")
def client(corpus):
    with serving(corpus) as found:
        yield found


@pytest.fixture
def copy(corpus, tmp_path):
    """The corpus, for a test that changes it."""
    return collodb.Index(shutil.copy(corpus.path, tmp_path))


@pytest.fixture
def bearer():
    return {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not os.environ.get("COLLODB_TEST_ALL"):
        pytest.importorskip("playwright")
        if not program:
            pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    assert program, "Chromium is not installed"
    with sync_playwright() as playwright:
        quiet = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)
