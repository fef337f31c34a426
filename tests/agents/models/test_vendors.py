import base64
import io
import itertools
import json
import re
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from PIL import Image
from tellerbox.actions import parse
from tellerbox.actions.writing import written
from tellerbox.agents.loading import load_agent
from tellerbox.agents.models import load_model
from tellerbox.rollouts.run.agent_runner import AgentRunner
from tellerbox.rollouts.run.rollout import FatalRunError, Job, roll_out
from tellerbox.sandbox import AsyncSandbox
from tellerbox.trajectories import Trajectory
from tellerbox.trajectories.results import RunSettings

TASK, WHY = "budget/pay-costliest-debt", "I know why."
IDS = (f"id{number}" for number in itertools.count())


def pixels(action, size=(1280, 800)):
    return [round(value * side / 1000) for value, side in zip(action.coordinate, size, strict=True)]


def as_function(action):
    if action.action == "tool":
        return action.name, action.arguments
    return action.action, action.model_dump(exclude={"action"}, exclude_none=True)


def qwen(actions):
    return {"content": written(actions, WHY)}


def chat_tools(actions):
    calls = [
        {"id": next(IDS), "type": "function", "function": {"name": n, "arguments": json.dumps(a)}}
        for n, a in map(as_function, actions)
    ]
    return {"reasoning_content": WHY, "tool_calls": calls}


def uitars(actions):
    def call(a):
        match a.action:
            case "left_click":
                return "click(point='<point>{} {}</point>')".format(*pixels(a, (1288, 812)))
            case "key":
                return f"hotkey(key='{' '.join(a.keys)}')"
            case "type":
                return f"type(content={a.text!r})"
        return f"call_user(content={a.text!r})" if a.action == "ask_user" else "finished()"

    return {"content": f"Thought: {WHY}\nAction: " + "\n\n".join(map(call, actions))}


def glm(actions):
    def call(a):
        match a.action:
            case "left_click":
                return f"left_click(start_box='{list(a.coordinate)}', element_info='It')"
            case "key":
                return f"key(keys='{'+'.join(a.keys)}')"
        return "DONE()" if a.action == "terminate" else f"{a.action}(content={a.text!r})"

    calls = "\n".join(map(call, actions))
    return {"content": f"{WHY} <|begin_of_box|>{calls}<|end_of_box|>\nMemory:\n[]"}


def pyautogui(actions):
    def call(a):
        match a.action:
            case "left_click":
                return "pyautogui.click({}, {})".format(*pixels(a))
            case "key":
                return f"pyautogui.hotkey({a.keys})"
            case "type":
                return f"pyautogui.write({a.text!r})"
        return f"computer.{a.action}({next(iter(as_function(a)[1].values()))!r})"

    return {"content": f"{WHY}\n```python\n" + "\n".join(map(call, actions)) + "\n```"}


def gpt(actions):
    summary = [{"type": "summary_text", "text": WHY}]
    items = [{"type": "reasoning", "id": next(IDS), "summary": summary, "encrypted_content": "e"}]
    batch = []
    for a in actions:
        if a.action == "left_click":
            batch.append({"type": "click", "button": "left", "x": pixels(a)[0], "y": pixels(a)[1]})
        elif a.action == "key":
            batch.append({"type": "keypress", "keys": [key.upper() for key in a.keys]})
        elif a.action == "type":
            batch.append({"type": "type", "text": a.text})
        else:
            name, given = as_function(a)
            call = {"call_id": next(IDS), "name": name, "arguments": json.dumps(given)}
            items.append({"type": "function_call", **call})
    if batch:
        call = {"id": "c", "call_id": next(IDS), "status": "completed", "actions": batch}
        checks = [{"id": "s", "code": "sensitive_domain", "message": "A bank."}]
        items.append({"type": "computer_call", "pending_safety_checks": checks, **call})
    return {"output": items}


def claude(actions, toolset=True):
    blocks = [{"type": "thinking", "thinking": WHY, "signature": "c2ln"}]
    for a in actions:
        name, given = as_function(a)
        if a.action == "left_click":
            given = {"coordinate": pixels(a)}
        elif a.action == "key":
            given = {"text": "+".join(a.keys)}
        block = {"type": "tool_use", "id": next(IDS), "name": name, "input": given}
        if a.action in ("left_click", "key", "type"):
            single = {"name": "computer", "input": {"action": name, **given}}
            block |= {"toolset_name": "computer"} if toolset else single
        blocks.append(block)
    return {"content": blocks}


def older_claude(actions):
    return claude(actions, toolset=False)


def gemini(actions):
    parts = [{"text": WHY, "thought": True, "thoughtSignature": "//79"}]
    for a in actions:
        name, given = as_function(a)
        if a.action == "left_click":
            safety = {"decision": "require_confirmation", "explanation": "A bank."}
            name, given = (
                "click",
                dict(zip("xy", a.coordinate, strict=True), safety_decision=safety),
            )
        parts.append({"functionCall": {"name": "hotkey" if name == "key" else name, "args": given}})
    return {"content": {"role": "model", "parts": parts}}


ON_SCREEN = [
    ("openai:m", None, qwen),
    ("openai:m", "uitars", uitars),
    ("openai:m", "glm", glm),
    ("openai:m", "pyautogui", pyautogui),
    ("openai:m", "openai", gpt),
    ("openai:computer-use-preview", "openai", gpt),
    ("anthropic:m", None, claude),
    ("anthropic:claude-sonnet-4-6", None, older_claude),
    ("gemini:m", None, gemini),
]
WITH_TOOLS = [
    ("openai:m", None, chat_tools),
    ("openai:m", "openai", gpt),
    ("anthropic:m", None, claude),
    ("gemini:m", None, gemini),
]


def step(**action):
    return parse({"name": "computer_use", "arguments": action})


@pytest.fixture(scope="module")
def portal():
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture(scope="module")
def play(portal, chromium, tmp_path_factory):
    """One episode, as `tellerbox run` plays it: its result and its trajectory."""

    async def episode(agent, mode, task=TASK, **options):
        kind, out = load_agent(agent, mode=mode, **options), tmp_path_factory.mktemp("run")
        settings = RunSettings(
            agent=agent, mode=mode, skin="standard", viewport=(1280, 800), max_steps=None,
            tellerbox_version="0", engine_version=0,
        )  # fmt: skip
        try:
            result = await roll_out(
                sandbox, Job(task, 1, 0, 1), AgentRunner(kind, None), settings, out
            )
        finally:
            if kind.model:
                await kind.model.close()
        return result, Trajectory.load(out / result.folder)

    with portal.wrap_async_context_manager(portal.call(AsyncSandbox)) as sandbox:
        yield lambda agent, mode, **options: portal.call(lambda: episode(agent, mode, **options))


@pytest.fixture(scope="module")
def solution(play):
    return {mode: [s.actions for s in play("oracle", mode)[1].steps] for mode in ("gui", "tools")}


def images_in(request):
    return len(re.findall("iVBORw0KGgo", json.dumps(request)))


@pytest.mark.parametrize(("agent", "dialect", "say"), ON_SCREEN)
def test_a_model_completes_a_task_on_screen(play, solution, provider, agent, dialect, say):
    [click] = step(action="left_click", coordinate=[1, 1])
    astray = click.model_copy(update={"coordinate": (1500, 1)})
    steps = [[astray], step(action="ask_user", text="Now?"), *solution["gui"]]
    provider.will_say(map(say, steps))
    result, trajectory = play(agent, "gui", base_url=provider.url, dialect=dialect)

    assert (result.success, result.error, result.steps) == (True, None, len(steps))
    assert (result.input_tokens, result.output_tokens) == (100 * len(steps), 10 * len(steps))
    assert all(s.narration.startswith(WHY) and s.output and s.usage for s in trajectory.steps)
    sent = [json.dumps(request, ensure_ascii=False) for request in provider.requests]
    assert trajectory.instruction in sent[0]
    assert all(word in sent[0] for word in ("terminate", "ask_user", "confidence"))
    assert trajectory.steps[0].error in sent[1]
    assert trajectory.steps[1].message in sent[2] and trajectory.steps[1].message in sent[-1]
    images = list(map(images_in, provider.requests))
    if agent.startswith("anthropic"):  # Its server clears them.
        assert images == list(range(1, len(steps) + 1))
    else:  # OpenAI's takes one image in the user's messages, so the first goes a turn early.
        third = 2 if (agent, dialect) == ("openai:m", "openai") else 3
        assert images == [1, 2, third] + [3] * (len(steps) - 3)
    latest = base64.b64encode(trajectory.read(trajectory.steps[-1].screenshot)).decode()
    assert latest in sent[-1].replace("-", "+").replace("_", "/")


@pytest.mark.parametrize(("agent", "dialect", "say"), WITH_TOOLS)
def test_a_model_completes_a_task_through_tools(play, solution, provider, agent, dialect, say):
    def calls(*names):
        return [a for name in names for a in parse({"name": name}, "qwen:tools")]

    steps = [calls("rob_bank"), calls("list_debts", "list_goals"), *solution["tools"]]
    provider.will_say(map(say, steps))
    result, trajectory = play(agent, "tools", base_url=provider.url, dialect=dialect)

    assert (result.success, result.error, result.steps) == (True, None, len(steps))
    assert all(step.narration == WHY for step in trajectory.steps)
    assert "make_payment" in json.dumps(provider.requests[0]["tools"])
    assert json.dumps(trajectory.steps[0].error)[1:-1] in json.dumps(provider.requests[1])
    seen = trajectory.steps[1].seen
    assert seen and all(fact in json.dumps(provider.requests[2]) for fact in seen)


@pytest.mark.parametrize(("agent", "dialect", "say"), WITH_TOOLS)
def test_a_model_is_sent_each_scan_that_it_reads_through_tools(play, provider, agent, dialect, say):
    task = "office/pay-by-the-time-sheet"
    read = next(s for s in play("oracle", "tools", task=task)[1].steps if "page:" in str(s.seen))
    steps = [read.actions, read.actions, step(action="terminate", status="failure")]
    provider.will_say(map(say, steps))
    result, _ = play(agent, "tools", task=task, base_url=provider.url, dialect=dialect)

    assert (result.error, result.steps) == (None, 3)
    jpegs = [len(re.findall("[/_]9j[/_]4AAQ", json.dumps(sent))) for sent in provider.requests]
    assert jpegs == [0, 1, 2]


@pytest.mark.parametrize(("agent", "dialect", "say"), WITH_TOOLS)
def test_a_model_is_told_which_calls_stood_when_one_is_refused(
    play, solution, provider, agent, dialect, say
):
    [payment] = [
        a for s in solution["tools"] for a in s if getattr(a, "name", "") == "make_payment"
    ]
    refused = payment.model_copy(update={"arguments": payment.arguments | {"debt": "none"}})
    provider.will_say(map(say, [[payment, refused, payment], solution["tools"][-1]]))
    result, trajectory = play(agent, "tools", base_url=provider.url, dialect=dialect)

    assert result.success
    error = json.dumps(f"Error: {trajectory.steps[0].error}")[1:-1]
    told = re.findall(
        f"receipt\\\\|{re.escape(error)}|Not executed", json.dumps(provider.requests[1])
    )
    assert told == ["receipt\\", error, "Not executed"]


def test_geminis_scroll_document_moves_the_main_pane_after_a_click_on_the_sidebar(box):
    with box.episode(TASK, seed=1, tree=True) as episode:
        link = episode.observation.tree.find("nav.transactions")
        episode.step({"action": "left_click", "coordinate": link.center})
        call = {"name": "scroll_document", "args": {"direction": "down"}}
        tree = episode.step(output=[call], dialect="gemini").observation.tree
    assert tree.find("register:pane").overflow.up == 640


def test_a_reply_that_cannot_be_sent_back_costs_a_step_and_no_more(play, solution, provider):
    broken = {"name": "list_debts", "arguments": '{"cut'}
    turns = [{"tool_calls": [{"id": "x", "type": "function", "function": broken}]}, {}]
    turns[0]["content"] = "Half a pair: \ud83d"
    provider.will_say([*turns, *map(chat_tools, solution["tools"])])
    result, trajectory = play("openai:m", "tools", base_url=provider.url)
    assert result.success
    assert [bool(step.error) for step in trajectory.steps[:3]] == [True, True, False]


def error(status, message):
    return status, {"error": {"code": status, "message": message}}


OVERFLOW = "model_context_window_exceeded"
REFUSAL = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
REFUSAL["content"] = [{"type": "refusal", "refusal": "No."}]


@pytest.mark.parametrize(
    ("agent", "dialect", "turn", "why"),
    [
        ("openai:m", None, {"refusal": "No."}, "Refused"),
        ("openai:m", "openai", {"output": [REFUSAL]}, "Refused"),
        ("anthropic:m", None, {"content": [], "stop_reason": "refusal"}, "Refused"),
        ("gemini:m", None, {"finishReason": "SAFETY"}, "Refused"),
        ("openai:m", None, error(400, "This model's maximum context length is 8"), "Context"),
        ("anthropic:m", None, error(400, "prompt is too long: 9 tokens > 8 maximum"), "Context"),
        ("anthropic:m", None, {"content": [], "stop_reason": OVERFLOW}, "Context"),
        ("gemini:m", None, error(400, "It exceeds the maximum number of tokens"), "Context"),
    ],
)
def test_a_refusal_or_an_overflow_is_scored(play, provider, agent, dialect, turn, why):
    provider.will_say([turn])
    result, _ = play(agent, "tools", base_url=provider.url, dialect=dialect)
    assert (result.status, result.success) == ("ok", False)
    assert result.error.startswith(why)


@pytest.mark.parametrize(
    ("agent", "turn", "requests"),
    [
        ("openai:m", error(429, "Slow down."), 3),
        ("anthropic:m", error(529, "Overloaded."), 3),
        pytest.param("gemini:m", error(503, "Unavailable."), 3, marks=pytest.mark.slow),
        ("openai:m", (413, "413 Request Entity Too Large"), 1),
        ("anthropic:m", error(413, "Request exceeds the maximum size"), 1),
        ("openai:m", (200, {"choices": []}), 1),
        ("anthropic:m", (200, "A proxy's page"), 1),
        ("gemini:m", (200, {}), 1),
    ],
)
def test_an_outage_is_the_providers_error_once_the_sdk_gives_up(
    play, provider, agent, turn, requests
):
    provider.will_say(itertools.repeat(turn))
    result, _ = play(agent, "tools", base_url=provider.url)
    assert (result.status, result.error_kind, result.score) == ("error", "provider", None)
    assert len(provider.requests) == requests


@pytest.mark.parametrize(("agent", "status"), [("anthropic:m", 401), ("gemini:m", 400)])
def test_a_wrong_key_is_hopeless_and_is_not_recorded(play, provider, agent, status):
    provider.will_say([error(status, f"API key not valid: {provider.key}")])
    with pytest.raises(FatalRunError) as stop:
        play(agent, "tools", base_url=provider.url)
    assert "API key not valid: ***" in stop.value.result.error


def predict(portal, provider, agent, dialect=None, size=(1280, 800)):
    image = io.BytesIO()
    Image.new("RGB", size).save(image, "PNG")
    url = f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
    messages = [
        {"role": "system", "content": "Write <tool_call>s. Pay the rent."},
        {"role": "user", "content": "Pay the rent."},
        {"role": "assistant", "content": "Action: Open the bills."},
        {"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]},
    ]

    async def ask():
        async with load_model(agent, base_url=provider.url, dialect=dialect) as model:
            return await model.predict(messages)

    reply = portal.call(ask)
    return parse(reply.output, reply.dialect, size)


@pytest.mark.parametrize(("agent", "dialect", "say"), ON_SCREEN)
def test_each_model_predicts_a_step_from_chat_messages(portal, provider, agent, dialect, say):
    click = step(action="left_click", coordinate=[500, 250])
    provider.will_say([say(click)])
    assert predict(portal, provider, agent, dialect) == click
    [sent] = map(json.dumps, provider.requests)
    assert "Pay the rent." in sent and "Open the bills." in sent and "iVBORw0KGgo" in sent
    assert ("<tool_call>" in sent) == (agent.startswith("openai") and dialect != "openai")


def test_claude_is_sent_no_image_that_its_api_would_shrink(portal, provider):
    block = {"type": "tool_use", "id": "t", "name": "left_click", "toolset_name": "computer"}
    provider.will_say([{"content": [{**block, "input": {"coordinate": [728, 819]}}]}])
    [click] = predict(portal, provider, "anthropic:m", size=(1920, 1080))
    sent = provider.requests[0]["messages"][0]["content"][-1]["source"]["data"]
    assert Image.open(io.BytesIO(base64.b64decode(sent))).size == (1456, 819)
    assert click.coordinate == (500, 1000)


@pytest.mark.parametrize(
    ("agent", "dialect"), [("openai:m", None), ("openai:m", "openai"), ("anthropic:m", None)]
)
def test_the_server_refuses_a_request_that_the_sdks_types_do(play, provider, agent, dialect):
    provider.will_say([{}])
    tools = {"tools": [{"type": "function", "nmae": "x"}]}
    play(agent, "tools", base_url=provider.url, dialect=dialect, extra_body=tools)
    assert "fits" in str(provider.faults.pop())


def test_a_missing_key_or_sdk_or_a_wrong_pairing_is_named(monkeypatch, provider):
    with pytest.raises(ValueError, match="speaks anthropic, not qwen"):
        load_model("anthropic:m", base_url=provider.url, dialect="qwen")
    with pytest.raises(ValueError, match="cannot call tools"):
        load_model("openai:m", base_url=provider.url, dialect="uitars", mode="tools")
    with pytest.raises(ValueError, match="not noop"):
        load_agent("noop", base_url=provider.url)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url)
    with pytest.raises(ValueError, match="Set ANTHROPIC_API_KEY"):
        load_model("anthropic:m")
    monkeypatch.setitem(sys.modules, "anthropic", None)
    monkeypatch.delitem(sys.modules, "tellerbox.agents.models.claude")
    with pytest.raises(ValueError, match="pip install anthropic"):
        load_model("anthropic:m", base_url=provider.url)
