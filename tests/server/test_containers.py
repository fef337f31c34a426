"""The container files, as far as they can be tried without a Docker engine."""

import os
import secrets
import shlex
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
import yaml
from sqlalchemy import create_engine, make_url, text
from tellerbox.agents.oracle import Oracle
from tellerbox.sandbox import Sandbox
from tellerbox.tasks.registry import select

ROOT = Path(__file__).parents[2]


def compose(**variables):
    """The services, as `docker-compose config` validates and resolves them."""
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    done = subprocess.run(
        ["docker-compose", "config"],
        cwd=ROOT,
        env={"PATH": os.environ["PATH"], **variables},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return yaml.safe_load(done.stdout)["services"]


def test_ports_are_published_on_loopback_and_each_service_has_a_health_check():
    services = compose()
    published = [
        port if isinstance(port, str) else "{host_ip}:{published}:{target}/tcp".format(**port)
        for service in services.values()
        for port in service.get("ports", ())
    ]
    assert sorted(published) == ["127.0.0.1:7860:7860/tcp", "127.0.0.1:8000:8000/tcp"]
    assert all(service["healthcheck"]["test"] for service in services.values())


def test_any_password_reaches_the_database_whole():
    services = compose(POSTGRES_PASSWORD="p@ss/w:rd%41#")
    for name in ("apps", "api"):
        given = services[name]["environment"]
        url = make_url(given["TELLERBOX_DATABASE_URL"])
        assert (url.host, url.password, given["PGPASSWORD"]) == ("db", None, "p@ss/w:rd%41#")


def test_the_image_is_built_from_every_part():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    parts = [part.split("/")[0] for part in project["tool"]["setuptools"]["package-dir"].values()]
    kept = (ROOT / ".dockerignore").read_text().splitlines()
    assert [part for part in parts if f"!{part}" not in kept] == []


@pytest.fixture
def postgres():
    """An empty database, as a schema of its own."""
    if not (address := os.environ.get("TELLERBOX_TEST_POSTGRES")):
        pytest.skip("TELLERBOX_TEST_POSTGRES names no server")
    schema = f"test_{secrets.token_hex(6)}"
    url = make_url(address).update_query_dict({"options": f"-csearch_path={schema}"})
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(f"CREATE SCHEMA {schema}"))
        yield url.render_as_string(hide_password=False), connection
        connection.execute(text(f"DROP SCHEMA {schema} CASCADE"))
    engine.dispose()


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return str(a.getsockname()[1]), str(b.getsockname()[1])


def start(service, database, folder, stack):
    """Runs a service's own command, environment and health check. Only the addresses of the other
    services change, since there is no container network to resolve their names."""
    named = service["environment"] | {"TELLERBOX_DATABASE_URL": database}
    environment = os.environ | {k: v.replace("//apps:", "//127.0.0.1:") for k, v in named.items()}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    environment["no_proxy"] = "127.0.0.1"
    command = service["command"]
    command = shlex.split(command) if isinstance(command, str) else command
    process = stack.enter_context(subprocess.Popen(command, env=environment, cwd=folder))
    stack.callback(process.terminate)
    check = service["healthcheck"]["test"][1:]
    for _ in range(120):
        time.sleep(1)
        assert process.poll() is None
        if not subprocess.run(check, env=environment, capture_output=True).returncode:
            return process
    pytest.fail(f"{command} never became healthy")


@pytest.mark.slow
def test_the_oracle_passes_a_task_from_each_app_through_the_three_processes(
    postgres, tmp_path, chromium, bytecode_cache
):
    (database, connection), token = postgres, secrets.token_hex()
    api_port, apps_port = free_ports()
    services = compose(API_PORT=api_port, APPS_PORT=apps_port, TELLERBOX_TOKEN=token)
    db = services["db"]["environment"]
    for name in ("apps", "api"):
        url = make_url(services[name]["environment"]["TELLERBOX_DATABASE_URL"])
        password = services[name]["environment"]["PGPASSWORD"]
        assert (url.host, url.username, password, url.database) == (
            "db", db["POSTGRES_USER"], db["POSTGRES_PASSWORD"], db["POSTGRES_DB"],
        )  # fmt: skip

    with ExitStack() as stack:
        processes = [start(services[name], database, tmp_path, stack) for name in ("apps", "api")]
        box = stack.enter_context(Sandbox(url=f"http://127.0.0.1:{api_port}", token=token))
        for app in ("budget", "brokerage", "filings"):
            template = next(t for t in select([f"{app}/*"]) if t.difficulty == "easy")
            episode = box.episode(template.id, 3, tree=True, source="scripted")
            oracle, ended = Oracle(template.build(3)[1]), False
            while not ended:
                result = episode.step(oracle.act(episode.observation).output)
                ended = result.terminated or result.truncated
            assert episode.finish().success, template.id
            stored = text("SELECT count(*) FROM steps WHERE episode = :id")
            assert connection.scalar(stored, {"id": episode.id}) == episode.steps

        visitor = stack.enter_context(httpx2.Client(follow_redirects=True, trust_env=False))
        assert visitor.get(episode.open_url).is_success
        assert visitor.get(f"http://localhost:{api_port}/studio").is_success
        inside = urlsplit(services["api"]["environment"]["TELLERBOX_APPS_URL"]).netloc
        assert visitor.get(
            f"http://localhost:{apps_port}/health", headers={"Host": inside}
        ).is_success
    assert [process.returncode for process in processes] == [0, 0]
