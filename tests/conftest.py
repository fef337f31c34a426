import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import httpx2
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from tellerbox.apps.hosting import listen, local_url
from tellerbox.sandbox import AsyncSandbox, Sandbox
from tellerbox.sandbox.access import Access
from tellerbox.sandbox.browser import ARGUMENTS, NoBrowser, find_chromium
from tellerbox.sandbox.settings import Settings
from tellerbox.store import Store

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val):
    """Parallel workers must agree on each test's id, and gzipped bytes hold the time."""
    return f"{len(val)} bytes" if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def database_url(tmp_path_factory):
    """Keeps the tests, and the commands that they start, out of the user's own database."""
    url = f"sqlite:///{tmp_path_factory.mktemp('store') / 'tellerbox.db'}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TELLERBOX_DATABASE_URL", url)
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        patch.setenv("GRADIO_ANALYTICS_ENABLED", "False")
        patch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
        for name in Settings.model_fields.keys() - {"chromium"}:
            patch.delenv(f"TELLERBOX_{name.upper()}", raising=False)
        yield url


@pytest.fixture(scope="session")
def store(database_url):
    """A second connection to the tests' database, to see what the apps committed."""
    with closing(Store(database_url)) as opened:
        yield opened


@pytest.fixture(scope="session")
def chromium():
    def find():
        with sync_playwright() as playwright:
            return find_chromium(playwright.chromium.executable_path)

    # In a thread, since pytest-playwright may already run an event loop in this one.
    with ThreadPoolExecutor() as pool:
        try:
            return pool.submit(find).result()
        except NoBrowser as missing:
            pytest.exit(str(missing), returncode=2)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, chromium):
    return {**browser_type_launch_args, "executable_path": chromium, "args": list(ARGUMENTS)}


@pytest.fixture(scope="session")
def box(database_url, chromium):
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def bytecode_cache(tmp_path_factory):
    """Where the host forbids bytecode files, each new process would compile every library again."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield


@pytest.fixture
def tellerbox(tmp_path, bytecode_cache):
    """Runs the command line in a new process, in the test's own folder."""

    def run(*arguments, **environment):
        return subprocess.run(
            [
                sys.executable,
                "-c",
                "from tellerbox.cli.main import main; main()",
                *map(str, arguments),
            ],
            cwd=tmp_path,
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
            check=False,
            timeout=2400,
        )

    return run


class Served:
    """The API in a thread of this process, where a test can also reach behind it."""

    def __init__(self, *, openenv=False, studio=None, **settings):
        # Here, so that a run of other tests need not load FastAPI.
        from tellerbox.server.app import create_app
        from tellerbox.server.serving import api_server

        with pytest.MonkeyPatch.context() as patch:
            for name, value in settings.items():
                patch.setenv(f"TELLERBOX_{name.upper()}", str(value))
            self.sandbox = AsyncSandbox()
        access = Access.of(self.sandbox.services.settings)
        self.app = create_app(self.sandbox, access, openenv=openenv, studio=studio)
        listener = listen("127.0.0.1", 0)
        self.url, self._server = local_url(listener), api_server(self.app)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=120)

    def close(self):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture(scope="session")
def served(database_url, chromium):
    with closing(Served(openenv=True)) as server:
        yield server


@pytest.fixture(scope="session")
def remote_box(served):
    with Sandbox(url=served.url) as sandbox:
        yield sandbox


@pytest.fixture
def serve(database_url, chromium):
    """Starts a server with settings of its own."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(closing(Served(**settings)))
