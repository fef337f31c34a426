"""The system prompt for each dialect, and the functions of `tools` mode."""

from collections.abc import Sequence
from typing import Any

from ...actions.dialects import screen_of
from ...actions.prompt import RULES, speech_tools, system_prompt
from ...engines.tools import Tool

_WAIT = {
    "name": "wait",
    "description": "Let time pass.",
    "parameters": {
        "type": "object",
        "properties": {"time": {"type": "number", "description": "In seconds."}},
        "required": ["time"],
    },
}

_COMPUTER = f"""{RULES}

The software is a web app, which is already open and fills the screen. There is no address bar \
and no other program. You see the screen again after each turn."""

_REACT = f"""{RULES}

You work through tools. On each turn, first write what you have learned and what you need next, \
then call a tool. Look up ids and figures; never guess them."""

_UITARS = f"""You are a GUI agent. {RULES}

## Output Format
```
Thought: ...
Action: ...
```

## Action Space

click(point='<point>x1 y1</point>')
left_double(point='<point>x1 y1</point>')
right_single(point='<point>x1 y1</point>')
drag(start_point='<point>x1 y1</point>', end_point='<point>x2 y2</point>')
hotkey(key='ctrl a') # Keys in lower case, with a space between them.
type(content='xxx') # End the content with \\n to press Enter.
scroll(point='<point>x1 y1</point>', direction='down or up or right or left', step=5) \
# A step is 100 pixels.
hover(point='<point>x1 y1</point>') # Likewise triple_click, middle_click, mouse_down and mouse_up.
press(key='shift') # It stays down until release(key='shift'), in the same reply.
wait(time=5) # In seconds.
call_user(content='xxx') # This is `ask_user`.
finished(content='xxx', value='xxx', confidence=0.9) # This is `answer`.
terminate(status='success or failure')

Several calls may follow `Action:`, one a line."""

_GLM = f"""You are a GUI agent. {RULES}

# Action Space
The screen is {{:g}}x{{:g}}.

left_click(start_box='[x,y]', element_info=''), and likewise right_click, middle_click, \
left_double_click, triple_click, hover, mouse_down and mouse_up
left_drag(start_box='[x1,y1]', end_box='[x2,y2]', element_info='')
key(keys='ctrl+a')
type(content='') # It neither clicks nor clears the field.
scroll(start_box='[x,y]', direction='down or up or right or left', step=5) # A step is 100 pixels.
press(key='shift') # It stays down until release(key='shift'), in the same reply.
WAIT(time=5) # In seconds.
ask_user(content='')
answer(content='', value='', confidence=0.9)
DONE() # This is `terminate` with `success`.
FAIL() # This is `terminate` with `failure`.

# Output Format
Thought: ...
Action: one call, or several with one a line
Memory:
A JSON list of what you must remember, which may be empty."""

_PYAUTOGUI = f"""{RULES}

The screen is {{:g}}x{{:g}}. Say briefly what you will do, then write one ```python block of these \
calls. Their arguments must be literal: no variables, loops or conditions.

pyautogui.click(x, y), and likewise doubleClick, tripleClick, rightClick, middleClick, moveTo, \
dragTo, mouseDown and mouseUp
pyautogui.scroll(notches, x, y)  # Negative scrolls down; for hscroll, left. \
A notch is 100 pixels.
pyautogui.write('text')
pyautogui.press('enter')
pyautogui.hotkey('ctrl', 'a')
pyautogui.keyDown('shift')  # It stays down until keyUp('shift'), in the same block.
pyautogui.screenshot()  # Only look again.
time.sleep(seconds)
computer.ask_user('question')
computer.answer('answer', value='figure or names alone', confidence=0.9)
computer.terminate(status='success')"""


def prompt_beside_tools(*, on_screen: bool) -> str:
    """Returns the prompt for a model whose actions are described as tools, and not in the text."""
    return _COMPUTER if on_screen else _REACT


def prompt_for(dialect: str, size: tuple[int, int]) -> str:
    screen = screen_of(dialect, size)
    if screen.space == "tools":
        return _REACT
    match dialect.partition(":")[0]:
        case "qwen":
            return system_prompt(screen.extent)
        case "pyautogui":
            return _PYAUTOGUI.format(*screen.extent)
        case "glm":
            return _GLM.format(*screen.extent)
        case "uitars":
            return _UITARS
        case _:
            return _COMPUTER


def functions_for(tools: Sequence[Tool]) -> list[dict[str, Any]]:
    """Returns all that `tools` mode can call, each with a name, a description and parameters."""
    return [*(tool.model_dump() for tool in tools), _WAIT, *speech_tools()]
