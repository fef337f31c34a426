import asyncio
import gc
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from select import select
from tempfile import TemporaryDirectory

import httpx2
import psutil
import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from tellerbox.apps.hosting import listen, local_url
from tellerbox.rollouts.audit import Scope, audit
from tellerbox.sandbox import AsyncSandbox, Sandbox
from tellerbox.sandbox.access import Access
from tellerbox.sandbox.browser.launch import ARGUMENTS, NoBrowser, find_chromium
from tellerbox.sandbox.settings import Settings
from tellerbox.store.store import Store
from tellerbox.tasks.redraw import Unfit
from tellerbox.tasks.registry import Template
from xdist.scheduler import LoadFileScheduling

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

TIMEOUT = 2400
LONGEST = (
    "tests/cli/test_solutions.py",
    "tests/tasks/",
    "tests/faults/",
    "tests/sandbox/test_recovery.py",
    "tests/apps/",
    "tests/server/",
    "tests/demonstrations/",
    "tests/training/",
    "tests/test_docs.py",
    "tests/sandbox/",
    "tests/plugins/",
    "tests/audit/",
    "tests/cli/",
    "tests/test_",
)
SHARE_FIXTURES = (
    "tests/training/",
    "tests/tasks/",
    "tests/demonstrations/",
    "tests/server/studio/",
    "tests/server/",
)


def pytest_collection_modifyitems(items):
    """Long files go first, so that no parallel worker is left alone with one at the end."""

    def rank(item):
        return [not item.nodeid.startswith(path) for path in LONGEST]

    items.sort(key=rank)


def pytest_xdist_make_scheduler(config, log):
    """Sends a file to one process, and likewise a folder whose tests share costly fixtures."""

    class ByFixtures(LoadFileScheduling):
        def _split_scope(self, nodeid):
            folder = (shared for shared in SHARE_FIXTURES if nodeid.startswith(shared))
            return next(folder, None) or super()._split_scope(nodeid)

    return ByFixtures(config, log)


def pytest_collection_finish():
    """The collector need not walk the imported libraries again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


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
        patch.setenv("NODE_COMPILE_CACHE", str(tmp_path_factory.mktemp("node")))  # For Playwright.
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
def bytecode_cache():
    """Where the host turns bytecode files off, each new process would compile everything again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


def read_at_start(environment):
    return {k: v for k, v in environment.items() if k.startswith(("PYTHON", "TZ", "LC_", "LANG"))}


class Forked(psutil.Process):
    """A process that forking.py has started, with what the tests use of a `Popen`."""

    def __init__(self, parent, job, on_exit):
        with TemporaryDirectory() as folder:
            pipes = [f"{folder}/out", f"{folder}/err"]
            for pipe in pipes:
                os.mkfifo(pipe)
            print(json.dumps(job | {"outputs": pipes}), file=parent.stdin, flush=True)
            super().__init__(int(parent.stdout.readline()))  # It lives until its pipes are opened.
            self.stdout, self.stderr = (Path(pipe).open() for pipe in pipes)  # noqa: SIM115
        self.returncode, self._codes, self._on_exit = None, parent.stdout, on_exit
        self._reading = None

    def poll(self, timeout=0):
        if self.returncode is None and select([self._codes], [], [], timeout)[0]:
            self.returncode = int(self._codes.readline())
            self._on_exit()
        return self.returncode

    def communicate(self, timeout=None):
        def drain(pipe):
            with pipe:
                return pipe.read()

        if not self._reading:
            threads = ThreadPoolExecutor(2)
            self._reading = [threads.submit(drain, pipe) for pipe in (self.stdout, self.stderr)]
            threads.shutdown(wait=False)
        outputs = tuple(reading.result(timeout) for reading in self._reading)
        assert self.poll(timeout) is not None
        return outputs


@pytest.fixture(scope="session")
def spawn(database_url, bytecode_cache, tmp_path_factory):
    """Starts `python -c`, with pipes for its output. Unless `fresh`, forking.py does, if it can."""
    command = [sys.executable, "-c", Path(__file__).with_name("forking.py").read_text()]
    base, idle = dict(os.environ), []
    pipes = {"stdout": subprocess.PIPE, "text": True}

    def start(code, arguments, folder, environment, *, fresh=False):
        arguments, environment = list(map(str, arguments)), os.environ | environment
        if fresh or read_at_start(environment) != read_at_start(base):
            own = [sys.executable, "-c", code, *arguments]
            return psutil.Popen(own, cwd=folder, env=environment, stderr=subprocess.PIPE, **pipes)
        try:
            parent = idle.pop()
        except IndexError:
            home = tmp_path_factory.mktemp("forking")
            parent = subprocess.Popen(command, cwd=home, env=base, stdin=subprocess.PIPE, **pipes)
            stack.enter_context(parent)
        job = {"code": code, "arguments": arguments, "environment": environment}
        job |= {"folder": str(folder), "timeout": TIMEOUT}
        return Forked(parent, job, on_exit=partial(idle.append, parent))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def python(tmp_path, spawn):
    """Runs code in a new process, in the test's own folder. A `fresh` one imports for itself."""

    def run(code, *arguments, fresh=False, **environment):
        process = spawn(code, arguments, tmp_path, environment, fresh=fresh)
        try:
            outputs = process.communicate(timeout=TIMEOUT)
        finally:
            if process.poll() is None:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, *outputs)

    return run


@pytest.fixture
def tellerbox(python):
    """Runs the command line in a new process, in the test's own folder."""
    return partial(python, "from tellerbox.cli.main import main; main()")


@pytest.fixture
def unfit_seeds(monkeypatch):
    """Makes the next so many builds of any template `Unfit`, and gives the seeds that are tried."""
    build = Template.build

    def refuse(count):
        tried = []

        def picky(template, seed, stored=None):
            tried.append(seed)
            if len(tried) <= count:
                raise Unfit("It has no yacht.")
            return build(template, seed, stored)

        monkeypatch.setattr(Template, "build", picky)
        return tried

    return refuse


class Served:
    """The API in a thread of this process, where a test can also reach behind it."""

    def __init__(self, *, openenv=False, studio=None, **settings):
        # Here, so that a run of other tests need not load FastAPI.
        from tellerbox.server.app import create_app
        from tellerbox.server.hosting import api_server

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
    with closing(Served()) as server:
        yield server


@pytest.fixture(scope="session")
def served_with_openenv(database_url, chromium):
    """Apart from `served`, since OpenEnv takes long to import."""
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


@pytest.fixture(scope="session")
def run_audit(database_url):
    """In a thread, since pytest-playwright leaves an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda templates, seeds, **scope: thread.submit(
            asyncio.run, audit(templates, seeds, Scope(**scope), 0, lambda *_: None)
        ).result()
