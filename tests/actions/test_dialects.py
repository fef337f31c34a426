import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tellerbox.actions import ActionError, parse
from tellerbox.actions.dialects import DIALECTS
from tellerbox.actions.prompt import computer_use_tool, system_prompt
from tellerbox.actions.vocabulary import read_step
from tellerbox.actions.writing import written

OUTPUTS = Path(__file__).resolve().parents[3] / "shared" / "data" / "model_outputs.jsonl"
REPORTED = OUTPUTS.parent / "reported"


def qwen(**arguments):
    return (
        f"<tool_call>\n{json.dumps({'name': 'computer_use', 'arguments': arguments})}\n</tool_call>"
    )


def claude(name, toolset="computer", **given):
    block = {"type": "tool_use", "id": "t", "name": name, "toolset_name": toolset, "input": given}
    return {"content": [block], "stop_reason": "tool_use"}


def gpt(**action):
    return {"output": [{"type": "computer_call", "actions": [action]}]}


def gemini(name, **args):
    return {
        "candidates": [{"content": {"parts": [{"functionCall": {"name": name, "args": args}}]}}]
    }


def xml(name, suffix="", **parameters):
    body = "".join(f"<parameter{suffix}={k}>{v}</parameter{suffix}>" for k, v in parameters.items())
    return f"<function{suffix}={name}>{body}</function{suffix}>"


def reasoned(reasoning, finish="stop"):
    message = {"content": "", "reasoning_content": reasoning}
    return {"choices": [{"finish_reason": finish, "message": message}]}


def said(phase, text):
    return {"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]}


def keys(*chords):
    return [["key", chord.split()] for chord in chords]


def brief(actions):
    """Each action's values in the order of its fields."""
    return [list(a.model_dump(mode="json", exclude_none=True).values()) for a in actions]


SEED = "_never_used_0af3"
CLICK_AND_TYPE = [["left_click", [500, 250]], ["type", "9.10"]]
# fmt: off
READ = [
    ("qwen", qwen(action="scroll", pixels=-30), [["scroll", "down", 3000]]),
    ("qwen", qwen(action="scroll", pixels=31), [["scroll", "up", 31]]),
    ("qwen", qwen(action="hscroll", pixels=2), [["scroll", "right", 200]]),
    ("qwen", qwen(action="scroll", pixels=-2, text="shift"), [["scroll", "right", 200]]),
    ("qwen", qwen(action="key", keys=["keys=[ctrl", "a]"]), [["key", ["ctrl", "a"]]]),
    ("qwen", qwen(action="key", keys=["ctrl+]"]), [["key", ["ctrl", "]"]]]),
    ("qwen", qwen(action="type", text="</tool_call></think>"), [["type", "</tool_call></think>"]]),
    ("qwen", '<tool_call>{"action": "type", "text": 12.50}', [["type", "12.50"]]),
    ("qwen", 'Go.\n{"name": "computer_use", "arguments": {"action": "wait"}}', [["wait", 1]]),
    ("qwen", qwen(action="wait") + "\n</think>\n" + qwen(action="screenshot"), [["screenshot"]]),
    ("qwen", qwen(action="left_click", coordinate=[0, 1000]), [["left_click", [0, 1000]]]),
    ("qwen:resized", qwen(action="mouse_move", coordinate=[644, 203]),
     [["mouse_move", [500, 250]]]),
    ("qwen:tools", '<tool_call>{"name": "pay", "arguments": {"amount": 1.5}}</tool_call>',
     [["tool", "pay", {"amount": 1.5}]]),
    ("qwen:tools", {"choices": [{"message": {"content": "42"}}]}, [["answer", "42"]]),
    ("anthropic", claude("scroll", coordinate=[640, 200], scroll_direction="left", scroll_amount=4),
     [["scroll", [500, 250], "left", 400]]),
    ("anthropic", claude("left_click", text="shift"), [["left_click", ["shift"]]]),
    ("anthropic", claude("key", "browser", text="End Backspace"),
     [["key", ["end"]], ["key", ["backspace"]]]),
    ("anthropic", claude("navigate", "browser", url="back"), [["key", ["alt", "left"]]]),
    ("anthropic", claude("answer", None, text="7", confidence=0.5), [["answer", "7", 0.5]]),
    ("anthropic:tools", claude("wait", None, time=60), [["wait", 60]]),
    ("openai", gpt(type="scroll", x=0, y=0, scroll_x=-20, scroll_y=5),
     [["scroll", [0, 0], "down", 5], ["scroll", [0, 0], "left", 20]]),
    ("openai", gpt(type="click", button="back", x=1, y=1), [["key", ["alt", "left"]]]),
    ("openai", json.dumps(gpt(type="move", x=1279, y=799)), [["mouse_move", [999, 999]]]),
    ("openai", [{"type": "function_call", "name": "ask_user", "arguments": '{"text": "Who?"}'}],
     [["ask_user", "Who?"]]),
    ("gemini", gemini("scroll_at", x=1, y=2, direction="up"), [["scroll", [1, 2], "up", 640]]),
    ("gemini", gemini("scroll", x=1, y=2, direction="right", magnitude=500),
     [["scroll", [1, 2], "right", 640]]),
    ("gemini", gemini("drag_and_drop", x=1, y=2, destination_x=3, destination_y=4),
     [["left_click_drag", [1, 2], [3, 4]]]),
    ("gemini", gemini("key_combination", keys="Control+A"), [["key", ["ctrl", "a"]]]),
    ("gemini", [{"text": "Hm.", "thought": True}, {"text": "7"}], [["answer", "7"]]),
    ("gemini:tools", gemini("search", text="debt"), [["tool", "search", {"text": "debt"}]]),
    ("uitars", "Action: type(content='Bob's (x)\\n')", [["type", "Bob's (x)"], ["key", ["enter"]]]),
    ("uitars", "Action: hotkey(key='ctrl a')\n\nhotkey(key='page down')",
     [["key", ["ctrl", "a"]], ["key", ["pagedown"]]]),
    ("uitars", "Action: scroll(direction='up')", [["scroll", "up", 500]]),
    ("uitars", "Thought: Which one?\nAction: call_user()", [["ask_user", "Which one?"]]),
    ("uitars", "Action: finished(content='7', confidence=0.9)", [["answer", "7", 0.9]]),
    ("uitars", "Action: finished()", [["terminate", "success"]]),
    ("uitars:grid", "Action: left_double(start_box='<|box_start|>(10,20,30,40)<|box_end|>')",
     [["double_click", [20, 30]]]),
    ("uitars:pixels", "<function=click><parameter=point>640 200</parameter></function>",
     [["left_click", [500, 250]]]),
    ("pyautogui", "pyautogui.moveTo(.5, .25); pyautogui.scroll(-3)",
     [["scroll", [500, 250], "down", 300]]),
    ("pyautogui", "Next:\npyautogui.click((640, 200), button='right')",
     [["right_click", [500, 250]]]),
    ("pyautogui", "pyautogui.keyDown('shift')\npyautogui.click()\npyautogui.keyUp('shift')",
     [["left_click", ["shift"]]]),
    ("pyautogui", "pyautogui.press('tab', presses=2)", [["key", ["tab"]]] * 2),
    ("pyautogui", "```FAIL```", [["terminate", "failure"]]),
    ("pyautogui:resized", "pyautogui.click(644, 203)", [["left_click", [500, 250]]]),
    ("qwen", qwen(action="type", coordinate=[500, 250], text="9.10"), CLICK_AND_TYPE),
    ("anthropic", claude("type", coordinate=[640, 200], text="9.10"), CLICK_AND_TYPE),
    ("openai", gpt(type="type", x=640, y=200, text="9.10"), CLICK_AND_TYPE),
    ("gemini", gemini("type", x=500, y=250, text="9.10", intent="Fill it."), CLICK_AND_TYPE),
    ("uitars:grid", "Action: type(content='9.10', start_box='(500,250)')", CLICK_AND_TYPE),
    ("glm", "type(start_box='[500,250]', content='9.10')", CLICK_AND_TYPE),
    ("qwen", xml("computer_use", action="type", text="7", press_enter=True,
                 delete_existing_text="true"),
     [*keys("ctrl a", "delete"), ["type", "7"], *keys("enter")]),
    ("qwen", qwen(action="click", coordinate=[1, 2], button="right"), [["right_click", [1, 2]]]),
    ("qwen", qwen(action="history_back", text="", keys=[]), keys("alt left")),
    ("qwen", qwen(action="answer", text="It is 7.", value="7"), [["answer", "It is 7.", "7"]]),
    ("qwen", qwen(action="terminate", status="SUCCESS"), [["terminate", "success"]]),
    ("qwen", qwen(action="terminate", status="success", text="7"), [["answer", "7", "success"]]),
    ("qwen", qwen(action="scroll", coordinate=["1", "2"], pixels="-2"),
     [["scroll", [1, 2], "down", 200]]),
    ("qwen", {"name": "computer_use", "arguments": '{"action": "type", "text": 12.50}'},
     [["type", "12.50"]]),
    ("qwen", '```json\n[\n {"coordinate": [1, 2], "action": "mouse_move"},\n'
             ' {"action": "scroll", "pixels": -6}\n]\n```', [["scroll", [1, 2], "down", 600]]),
    ("qwen", [{"action": "wait"}, {"action": "screenshot"}], [["wait", 1], ["screenshot"]]),
    ("qwen", f"So.<thinking>{qwen(action='wait')}</thinking>{qwen(action='screenshot')}",
     [["screenshot"]]),
    ("qwen", f"{qwen(action='screenshot')}<think>{qwen(action='wait')}</think>\n",
     [["screenshot"]]),
    ("qwen", qwen(action="type", text="<think>"), [["type", "<think>"]]),
    ("qwen", reasoned(f"Look first.\n{qwen(action='screenshot')}\n"), [["screenshot"]]),
    ("openai", gpt(type="keypress", keys=["TAB", "TAB"]), keys("tab", "tab")),
    ("openai", gpt(type="keypress", keys=["SHIFT", "TAB", "TAB"]), keys("shift tab", "shift tab")),
    ("qwen", qwen(action="key", keys=["ctrl+a", "delete"]), keys("ctrl a", "delete")),
    ("gemini", gemini("hotkey", keys=["Down", "Down", "Enter"]), keys("down", "down", "enter")),
    ("uitars", "Action: hotkey(key='tab tab')", keys("tab", "tab")),
    ("pyautogui", "pyautogui.hotkey('tab', 'tab', interval=0.1)", keys("tab", "tab")),
    ("anthropic", claude("key", text="Down", repeat=100), keys("down") * 100),
    ("openai", [said("commentary", "Checking."), said("final_answer", "7")], [["answer", "7"]]),
    ("gemini", gemini("drag_and_drop", start_x=1, start_y=2, end_x=3, end_y=4),
     [["left_click_drag", [1, 2], [3, 4]]]),
    ("gemini", gemini("scroll", x=1, y=2, direction="up"), [["scroll", [1, 2], "up", 300]]),
    ("gemini", gemini("scroll", x=1, y=2, direction="down", magnitude_in_pixels=450),
     [["scroll", [1, 2], "down", 450]]),
    ("gemini", gemini("scroll_document", direction="down"), [["scroll", [500, 500], "down", 640]]),
    ("gemini", gemini("terminate", status="failure", intent="Stop."), [["terminate", "failure"]]),
    ("uitars", "Action: finished(content='It's 7.', value='7', confidence=0.9)",
     [["answer", "It's 7.", "7", 0.9]]),
    ("uitars:grid", "好。Action\uff1aright_single(point='<point>1 2</point>'",
     [["right_click", [1, 2]]]),
    ("uitars:grid", "Action: drag(start_box='(1,2)', end_box='<bbox>3 4 5 6</bbox>",
     [["left_click_drag", [1, 2], [4, 5]]]),
    ("uitars", f"<think{SEED}>Action: wait()</think{SEED}>" + xml("type", SEED, content="a"),
     [["type", "a"]]),
    ("uitars:grid", xml("mouse_down", point="1 2", button="left") + xml("move_to", point="3 4")
     + xml("mouse_up"), [["left_mouse_down", [1, 2]], ["mouse_move", [3, 4]], ["left_mouse_up"]]),
    ("uitars:grid", xml("press", key="shift") + xml("click", point="1 2")
     + xml("release", key="shift"), [["left_click", [1, 2], ["shift"]]]),
    ("uitars", xml("infeasible", content="It is frozen."), [["terminate", "failure"]]),
    ("uitars", "Action: wait(time=12)", [["wait", 12]]),
    ("glm", "<think>Not FAIL().</think><answer>Not WAIT() either. <|begin_of_box|>left_double_click"
            "(start_box='[1,2]', element_info='Bob's (old) row')<|end_of_box|>\nMemory:\n"
            '[{"next": "DONE()"}]</answer>', [["double_click", [1, 2]]]),
    ("glm", "I will left_drag(start_box='[1,2]', end_box=[3, 4]) to widen it (a little).",
     [["left_click_drag", [1, 2], [3, 4]]]),
    ("glm", "Action: scroll(start_box='[[1,2,3,4]]', direction='up', step=3)",
     [["scroll", [2, 3], "up", 300]]),
    ("glm", "key(keys='ctrl+a')\ntype(content='f('x') = 1')\nMemory: []",
     [*keys("ctrl a"), ["type", "f('x') = 1"]]),
    ("glm", "Loading.\nWAIT()", [["wait", 5]]),
    ("glm", "DONE()", [["terminate", "success"]]),
    ("glm", "FAIL()", [["terminate", "failure"]]),
    ("glm", "answer(content='Seven.', value='7')", [["answer", "Seven.", "7"]]),
]
REFUSED = [
    ("qwen", qwen(action="left_click", coordinate=[1001, 5]), "off the 1000x1000"),
    ("qwen", qwen(action="left_click", x=5, y=5), "no argument 'x'"),
    ("qwen", "<think>" + qwen(action="wait"), "still thinking"),
    ("qwen", "<tool_call><function=computer_use><parameter=action>\nwait", "cut off"),
    ("qwen", "I am done.", "no <tool_call>"),
    ("qwen", "<tool_call>" + "[" * 100_000, "nested"),
    ("qwen", "x" * 1_000_001, "limit"),
    ("anthropic", claude("left_click", coordinate=[1281, 5]), "off the 1280x800"),
    ("anthropic", claude("key", text="a", repeat=10**8), "repeated"),
    ("anthropic", {"content": [{"type": "text", "text": "It is 1"}], "stop_reason": "max_tokens"},
     "max_tokens"),
    ("openai", {"status": "incomplete", "output": []}, "stopped early"),
    ("openai", [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}],
     "neither"),
    ("gemini", gemini("navigate", url="/budget/"), "no action 'navigate'"),
    ("gemini", gemini("key_down", key="Shift"), "released"),
    ("uitars", "Action: click(point='<point>64 4", "no whole call"),
    ("uitars", "Action: click(point=str(1))", "name='value'"),
    ("uitars", "Action: type(content='<point>6 4</point>", "no whole call"),
    ("uitars", {"finish_reason": "length", "content": "Action: click(point='<point>6 4</point>"},
     "no whole call"),
    ("uitars", "Action: click(point='<point>x1 y1</point>')", "two numbers"),
    ("uitars", "Action: click(point='1 2', point='3 4')", "twice"),
    ("uitars", xml("mouse_down", button="right"), "only with the left"),
    ("qwen", qwen(action="left_click", button="right"), "only with the left"),
    ("qwen", qwen(action="key", keys=["enter"], coordinate=[1, 2]), "key has no argument"),
    ("qwen", qwen(action="key", keys=["a", "b", "ctrl"]), "comes before"),
    ("qwen", '{"name": "computer_use", "arguments": {"action": "left_click"}, "coordinate": [1,2]}',
     "outside"),
    ("qwen", reasoned(qwen(action="wait"), "length"), "length"),
    ("qwen", reasoned(qwen(action="wait") + " But no."), "no <tool_call>"),
    ("qwen", reasoned(qwen(action="wait") + " Or " + qwen(action="wait")), "no <tool_call>"),
    ("anthropic", claude("key", text="a", repeat=101), "1 to 100"),
    ("anthropic", claude("left_mouse_down", text="shift"), "no argument 'text'"),
    ("anthropic:tools", claude("wait", None, seconds=60), "no argument 'seconds'"),
    ("openai", gpt(type="move", x=1, y=2, keys=["SHIFT"]), "no argument 'keys'"),
    ("openai", [said("commentary", "I will open the bills.")], "only commentary"),
    ("pyautogui", "computer.terminate('failure', answer='7')", "no argument 'answer'"),
    ("glm", "Either WAIT() or DONE().", "several calls"),
    ("glm", "Action: left_click(start_box='[64, 5", "no whole call"),
    ("glm", 'Hm.\nMemory:\n[{"next": "DONE()"}]', "no call"),
    ("uitars", "Action: type(content='a'); hotkey(key='enter')", "own line"),
    ("pyautogui", "for _ in range(3):\n    pyautogui.press('tab')", "not run"),
    ("pyautogui", "pyautogui.click(2 * 3, 4)", "plain values"),
    ("pyautogui", "pyautogui.click('pay.png')", "coordinate"),
    ("uitars:inches", "", "uitars:grid"),
    ("klingon", "", "no dialect"),
]
# fmt: on


@pytest.mark.skipif(not OUTPUTS.exists(), reason="The sample outputs are not beside the checkout.")
def test_every_sample_output_parses_to_its_expected_actions():
    cases = [json.loads(line) for line in OUTPUTS.read_text(encoding="utf-8").splitlines()]
    assert cases
    for case in cases:
        if case["expect"] == "error":
            with pytest.raises(ActionError):
                parse(case["output"], case["dialect"], case["screen"])
            continue
        actions = parse(case["output"], dialect=case["dialect"], screen=case["screen"])
        for action, expected in zip(actions, case["expect"], strict=True):
            assert action.model_dump(mode="json", include=set(expected)) == expected, case["why"]


@pytest.mark.skipif(not REPORTED.exists(), reason="The samples are not beside the checkout.")
def test_every_reported_reply_parses_to_its_expected_actions():
    listed = json.loads((REPORTED / "expected.json").read_text(encoding="utf-8"))
    replies = {name: case["expect"] for name, case in listed.items() if case["kind"] == "reply"}
    assert replies
    for name, expected in replies.items():
        actions = parse(**json.loads((REPORTED / name).read_text(encoding="utf-8")))
        assert [a.model_dump(mode="json", exclude_none=True) for a in actions] == expected, name


CALLS = {
    "qwen": lambda **more: qwen(action="left_click", coordinate=[1, 2], **more),
    "anthropic": lambda **more: claude("left_click", coordinate=[1, 2], **more),
    "openai": lambda **more: gpt(type="click", x=1, y=2, **more),
    "gemini": lambda **more: gemini("click", x=1, y=2, **more),
    "uitars": lambda **more: xml("click", point="1 2", **more),
    "glm": lambda **more: f"left_click(start_box='[1,2]'{', times=2' * len(more)})",
    "pyautogui": lambda **more: f"pyautogui.click(5, 6{', times=2' * len(more)})",
}


@pytest.mark.parametrize("dialect", [name for name in DIALECTS if ":" not in name])
def test_no_dialect_drops_an_argument(dialect):
    assert [action.action for action in parse(CALLS[dialect](), dialect)] == ["left_click"]
    with pytest.raises(ActionError, match="argument"):
        parse(CALLS[dialect](times=2), dialect)


@pytest.mark.parametrize(("dialect", "output", "expected"), READ)
def test_a_reply_is_read_in_its_dialects_units(dialect, output, expected):
    assert brief(parse(output, dialect)) == expected


@pytest.mark.parametrize(("dialect", "output", "why"), REFUSED, ids=[why for *_, why in REFUSED])
def test_a_bad_reply_is_refused_with_its_reason(dialect, output, why):
    with pytest.raises(ActionError, match=why):
        parse(output, dialect)


@pytest.mark.parametrize("dialect", ["pyautogui", "uitars"])
def test_code_in_a_reply_is_never_run(dialect, tmp_path):
    touch = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for code in (touch, f"pyautogui.click({touch})", f"Action: click(start_box={touch})"):
        with pytest.raises(ActionError):
            parse(code, dialect)
    assert not list(tmp_path.iterdir())


def test_the_prompt_offers_every_action_and_its_format_parses_back():
    step = read_step(
        [
            {"action": "triple_click", "coordinate": [1, 2], "modifiers": ["shift"]},
            {"action": "left_click_drag", "coordinate": [5, 6], "path": [[3, 4]]},
            {"action": "scroll", "coordinate": [1, 2], "direction": "left", "amount": 7},
            {"action": "type", "text": 'Café "1.50"\n'},
            {"action": "key", "keys": ["ctrl", ","]},
            {"action": "wait", "time": 0.5},
            {"action": "answer", "text": "170", "confidence": 0.25},
        ]
    )
    assert parse(written(step, "All at once.")) == step
    offered = computer_use_tool()["function"]["parameters"]["properties"]
    for action in step:
        assert action.action in offered["action"]["enum"]
        assert set(type(action).model_fields) <= set(offered)
    assert "tool" not in offered["action"]["enum"]
    assert json.dumps(computer_use_tool()) in system_prompt()


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=3)
    | st.text(st.characters(), max_size=6) | st.sampled_from([10**400, "\ud800", "1e999", "()"]),
    lambda inner: st.lists(inner, max_size=3)
    | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)  # fmt: skip


def damaged(draw, value):
    """The same reply with one part of it replaced."""
    if isinstance(value, dict | list) and value and draw(st.integers(0, 7)):
        key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        value = value.copy()
        value[key] = damaged(draw, value[key])
        return value
    if isinstance(value, str) and draw(st.integers(0, 3)):
        at = draw(st.integers(0, len(value)))
        patch = draw(st.sampled_from(["", "{", "[]", "'", "\0", "-", "None"]) | ANYTHING.map(repr))
        return value[:at] + patch + value[at + draw(st.integers(0, 8)) :]
    return draw(ANYTHING)


@settings(max_examples=1000, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_damaged_reply_gives_actions_or_an_action_error(data):
    dialect, output, _ = data.draw(st.sampled_from(READ))
    dialect = data.draw(st.sampled_from([dialect] * 60 + list(DIALECTS)))
    try:
        actions = parse(damaged(data.draw, output), dialect)
    except ActionError as error:
        assert len(str(error)) < 500
    else:
        assert read_step([action.model_dump() for action in actions]) == actions
