"""The actions as a model is told of them, built from the models that will read its reply."""

import json
from typing import Any, get_args

from pydantic import BaseModel

from .grid import GRID
from .vocabulary import Action, Answer, AskUser, Terminate, ToolCall

RULES = """\
You are doing a task for a user in their finance software. Do what was asked and nothing else: \
every other change is held against you, and payments and trades move money.
- If the task is a question, end with `answer`: put the figure or the names alone in its \
`value`, and give your confidence in it.
- Otherwise end with `terminate`: `success` once the task is done, or `failure` if it cannot or \
should not be done.
- If you need something that only the user knows, use `ask_user`.
- If the user asks to hear from you along the way, report with `answer`, and they will reply.
- There is no browser toolbar: alt+left goes back, and f5 reloads."""

_ACTIONS = {
    "left_click": "Click at `coordinate`, holding any `modifiers`.",
    "right_click": "Click the right button at `coordinate`.",
    "middle_click": "Click the middle button at `coordinate`.",
    "double_click": "Click twice at `coordinate`.",
    "triple_click": "Click three times at `coordinate`, which selects a field's text.",
    "mouse_move": "Move the pointer to `coordinate`.",
    "left_mouse_down": "Press and hold the left button.",
    "left_mouse_up": "Let go of the left button.",
    "left_click_drag": "Drag from `start_coordinate`, or from the pointer, to `coordinate`.",
    "scroll": "Scroll the pane under `coordinate` by `amount` in `direction`.",
    "type": "Type `text` into the field that has the focus. It does not clear the field.",
    "key": "Press `keys` together.",
    "wait": "Let `time` pass.",
    "screenshot": "Only look again.",
    "ask_user": "Ask the user a question, in `text`.",
    "answer": "End the task by answering in `text`, with the `value` alone and your `confidence`.",
    "terminate": "End the task with a `status`.",
}
_FIELDS = {
    "coordinate": "[x, y], from the left and top edges.",
    "start_coordinate": "Where a drag starts.",
    "path": "Points that a drag passes through.",
    "modifiers": "Any of ctrl, alt and shift.",
    "direction": "The side to bring into view.",
    "amount": "In screen pixels.",
    "text": "What to type, ask or answer.",
    "value": "The answer's figure or names alone, with no sentence. Only this is graded.",
    "keys": 'One chord, such as ["ctrl", "a"] or ["enter"].',
    "time": "In seconds.",
    "confidence": "The probability that you are right, from 0 to 1.",
    "status": "`failure` means that the task cannot or should not be done.",
}


def computer_use_tool(extent: tuple[float, float] = (GRID, GRID)) -> dict[str, Any]:
    """The one tool that holds every action of `gui` mode, as an OpenAI-style function."""
    kinds = [kind for kind in get_args(get_args(Action)[0]) if kind is not ToolCall]
    names = [name for kind in kinds for name in _names(kind)]
    action = {
        "type": "string",
        "enum": names,
        "description": "\n".join(f"* `{name}`: {_ACTIONS[name]}" for name in names),
    }
    fields = {name: schema for kind in kinds for name, schema in _fields(kind).items()}
    function = {
        "name": "computer_use",
        "description": "Use the mouse and keyboard in a web app, which fills the screen."
        f" The screen's resolution is {extent[0]:g}x{extent[1]:g}. Aim at the middle of a control.",
        "parameters": {
            "type": "object",
            "properties": {"action": action, **fields},
            "required": ["action"],
        },
    }
    return {"type": "function", "function": function}


def speech_tools() -> list[dict[str, Any]]:
    """`ask_user`, `answer` and `terminate`, each with a name, a description and parameters."""
    return [
        {
            "name": name,
            "description": _ACTIONS[name],
            "parameters": {
                "type": "object",
                "properties": (fields := _fields(kind)),
                "required": [field for field in fields if kind.model_fields[field].is_required()],
            },
        }
        for kind in (AskUser, Answer, Terminate)
        for name in _names(kind)
    ]


def system_prompt(extent: tuple[float, float] = (GRID, GRID)) -> str:
    """Returns the `qwen` dialect's prompt, laid out as Qwen's chat template lays out tools."""
    return f"""{RULES}

# Tools

You are provided with function signatures within <tools></tools> XML tags:
<tools>
{json.dumps(computer_use_tool(extent))}
</tools>

# Response format

Write one line that starts with `Action:` and says what you will do. Then write each call as a \
JSON object within <tool_call></tool_call> XML tags:
<tool_call>
{{"name": "computer_use", "arguments": <args-json-object>}}
</tool_call>"""


def _names(kind: type[BaseModel]) -> tuple[str, ...]:
    return get_args(kind.model_fields["action"].annotation)


def _fields(kind: type[BaseModel]) -> dict[str, Any]:
    return {
        name: {**_simplified(schema), "description": _FIELDS[name]}
        for name, schema in kind.model_json_schema()["properties"].items()
        if (kind, name) != (Answer, "status")
        if name != "action"
    }


def _simplified(schema: dict[str, Any]) -> dict[str, Any]:
    """Reduces a schema to types and choices, which every server's schema reader takes."""
    schema = schema.get("anyOf", [schema])[0]
    simple = {word: schema[word] for word in ("type", "enum") if word in schema}
    if items := schema.get("items") or schema.get("prefixItems", [None])[0]:
        simple["items"] = _simplified(items)
    return simple
