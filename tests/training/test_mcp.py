import asyncio
import base64
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters, stdio_client
from tellerbox.trajectories import Trajectory

OURS = Path(sys.executable).parent


@pytest.fixture
def arguments(documented, payment):
    given = json.loads(documented("mcpServers"))["mcpServers"]["tellerbox"]["args"]
    return [str(payment.seed) if word == "7" else word for word in given]


@pytest.fixture
def client(arguments, bytecode_cache, tmp_path):
    """Has a real client work with the documented server, and returns the trajectory."""

    async def connect(work, programs, options):
        server = StdioServerParameters(
            command=str(programs / "tellerbox"), args=[*arguments, *options],
            cwd=tmp_path, env=dict(os.environ),
        )  # fmt: skip
        with (tmp_path / "log").open("w") as log:
            async with stdio_client(server, log) as pipes, ClientSession(*pipes) as session:
                await work(session, await session.initialize())

    def run(work, *options, programs=OURS):
        with ThreadPoolExecutor() as pool:  # Another plugin may run an event loop in this thread.
            pool.submit(asyncio.run, connect(work, programs, options)).result()
        return Trajectory.load(tmp_path / "runs/mcp")

    return run


def test_a_right_episode_scores_1_and_the_agent_never_learns_so(
    client, right, payment, arguments, tellerbox, tmp_path
):
    async def work(session, hello):
        [tool] = (await session.list_tools()).tools
        assert tool.name == "computer_use" and payment.instruction in tool.description
        assert payment.instruction in hello.instructions
        assert hello.capabilities.resources is hello.capabilities.prompts is None
        first = await session.call_tool("computer_use", {"action": "screenshot"})
        assert base64.b64decode(first.content[-1].data).startswith(b"\x89PNG")
        for action in right:
            result = await session.call_tool("computer_use", action)
            assert not result.isError and result.structuredContent is None
            texts = [part.text for part in result.content if part.type == "text"]
            assert texts == ["The episode has ended. Make no more calls."] * (action is right[-1])
        assert (await session.call_tool("computer_use", right[0])).isError

    played = client(work)
    assert (played.report.score, len(played.steps), played.source) == (1, len(right), "model")
    again = tellerbox(*arguments)
    assert (again.returncode, again.stdout) == (2, "") and "was played" in again.stderr
    assert Trajectory.load(tmp_path / "runs/mcp").report == played.report


def test_bad_calls_lose_a_step_and_a_wrong_episode_scores_0(client, calls):
    async def work(session, _):
        names = {tool.name for tool in (await session.list_tools()).tools}
        assert {"make_payment", "wait", "answer", "terminate"} <= names
        for name, given in [("fork", {}), ("make_payment", {"amount": []}), ("terminate", None)]:
            assert (await session.call_tool(name, given)).isError
        assert json.loads((await session.call_tool(*calls[0])).content[0].text)
        dollar = calls[1][0], calls[1][1] | {"amount": "1"}
        await asyncio.gather(session.call_tool(*dollar), session.call_tool(*dollar))
        await session.call_tool(*calls[2])

    played = client(work, "--mode", "tools")
    assert (played.report.score, played.report.false_claim, len(played.steps)) == (0, True, 7)


def test_it_serves_with_version_2_of_the_sdk(client, calls, other_environment):
    async def work(session, _):
        assert "make_payment" in {tool.name for tool in (await session.list_tools()).tools}
        assert (await session.call_tool("fork", {})).isError
        for call in calls:
            assert not (await session.call_tool(*call)).isError

    assert client(work, "--mode", "tools", programs=other_environment).report.score == 1


@pytest.mark.parametrize("leaving", ["hanging up", "SIGTERM"])
def test_an_episode_that_is_left_is_graded_as_it_stands(
    leaving, arguments, bytecode_cache, tmp_path
):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    lines = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "list_debts"}},
    ]
    command = [OURS / "tellerbox", *arguments, "--mode", "tools"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        for line in lines:
            print(json.dumps({"jsonrpc": "2.0", **line}), file=server.stdin, flush=True)
            assert "id" not in line or "result" in json.loads(server.stdout.readline())
        server.send_signal(signal.SIGTERM) if leaving == "SIGTERM" else server.stdin.close()
        assert server.wait(60) == (143 if leaving == "SIGTERM" else 0)
    report = Trajectory.load(tmp_path / "runs/mcp").report
    assert (report.score, report.steps, report.ended_by) == (0, 1, "finish")
