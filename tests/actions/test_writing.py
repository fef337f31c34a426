import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tellerbox.actions import ActionError, parse
from tellerbox.actions.dialects import DIALECTS
from tellerbox.actions.vocabulary import read_step
from tellerbox.actions.writing import TEXT_DIALECTS, written
from tellerbox.agents.models.prompts import prompt_for
from tellerbox.scorer.gestures import gestures

ON_SCREEN = [d for d in DIALECTS if d.split(":")[0] in TEXT_DIALECTS and "tools" not in d]
AWKWARD = [
    "it's", '"', "\\", "\\n", "\t", "a\nb", "')", "', value='", "```", "Action: type(content='x')",
    "<tool_call>", "</tool_call>", "<think>", "Memory:", "DONE()", "é€😀", "{}", "12.50", " ",
]  # fmt: skip
EACH_KIND = [
    *({"action": f"{kind}_click", "coordinate": [3, 327]} for kind in
      ("left", "right", "middle", "double", "triple")),
    {"action": "left_click", "coordinate": [1, 1], "modifiers": ["ctrl", "shift"]},
    {"action": "mouse_move", "coordinate": [1000, 0]},
    {"action": "left_mouse_down", "coordinate": [5, 6]},
    {"action": "left_mouse_up"},
    {"action": "left_click_drag", "start_coordinate": [1, 2], "coordinate": [300, 400]},
    *({"action": "scroll", "coordinate": [9, 9], "direction": way, "amount": 437} for way in
      ("up", "down", "left", "right")),
    {"action": "type", "text": "1,250.00"},
    *({"action": "key", "keys": keys} for keys in (["ctrl", "a"], ["pagedown"], ["ctrl", "+"])),
    {"action": "wait", "time": 90},
    {"action": "ask_user", "text": "Which one?"},
    {"action": "answer", "text": "It is $5.", "value": "$5", "confidence": 0.75},
    {"action": "answer", "text": "Paid.", "status": "success"},
    {"action": "terminate", "status": "success"},
    {"action": "terminate", "status": "failure"},
]  # fmt: skip
texts = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3).map("".join)
points = st.tuples(st.integers(0, 1000), st.integers(0, 1000))
sides = st.integers(360, 3840)


@pytest.mark.parametrize("dialect", ON_SCREEN)
def test_each_kind_of_action_parses_back_and_uses_only_the_prompts_words(dialect):
    prompt = prompt_for(dialect, (1280, 800))
    for action in EACH_KIND:
        reply = written(step := read_step(action), None, dialect)
        assert parse(reply, dialect) == step, reply
        words = re.findall(r'(\w+)\(|(\w+)=|"(\w+)":', reply)
        unknown = {word for found in words for word in found if word not in prompt}
        assert unknown <= ({"terminate", "status"} if "Paid" in reply else set()), reply


@pytest.mark.parametrize("dialect", ON_SCREEN)
@given(point=points, screen=st.tuples(sides, sides), text=texts, narration=texts)
@settings(max_examples=30)
def test_any_point_text_and_narration_parse_back(dialect, point, screen, text, narration):
    step = read_step(
        [{"action": "left_click", "coordinate": point}, {"action": "type", "text": text}]
    )
    assert parse(written(step, narration, dialect, screen), dialect, screen) == step


@pytest.mark.parametrize("dialect", TEXT_DIALECTS)
def test_a_closing_newline_is_still_enter(dialect):
    step = read_step({"action": "type", "text": "12\n"})
    assert gestures(parse(written(step, None, dialect), dialect)) == gestures(step)


@pytest.mark.parametrize(
    ("dialect", "reply"),
    [
        ("uitars", "Thought: Two lines.\nAction: click(point='<point>644 203</point>')"),
        ("glm", "Thought: Two lines.\nAction: left_click(start_box='[500,250]')\nMemory:\n[]"),
        ("pyautogui", "Two lines.\n```python\npyautogui.click(640, 200)\n```"),
    ],
)
def test_a_reply_is_laid_out_as_its_prompt_asks(dialect, reply):
    click = read_step({"action": "left_click", "coordinate": [500, 250]})
    assert written(click, "Two\nlines.", dialect) == reply


def test_a_step_without_narration_still_has_its_line():
    reply = written(read_step({"action": "key", "keys": ["ctrl", "a"]}))
    assert reply.startswith("Action: Press Ctrl+A.\n<tool_call>\n")


def test_a_vendors_dialect_is_not_text():
    with pytest.raises(ActionError, match="vendor's API"):
        written(read_step({"action": "wait"}), None, "anthropic")
