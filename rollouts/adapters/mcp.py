"""One episode as an MCP server on stdio. Its tools are the agent's actions, and nothing else."""

import base64
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ...actions.prompt import computer_use_tool
from ...agents.models.feedback import Part, as_message, media_type, shown
from ...agents.models.history import Json
from ...agents.models.prompts import functions_for, prompt_beside_tools
from ...trajectories.trajectory import VERSION
from .attempt import ENDED, Attempt

_FIRST_LOOK = "Begin with the action `screenshot`, to see the screen."


class EpisodeTools:
    """The server's answers, as JSON."""

    def __init__(self, attempt: Attempt) -> None:
        self._attempt, first = attempt, attempt.observation
        self._unseen = not first.tools
        task = f"# Task\n\n{first.instruction}" + f"\n\n{_FIRST_LOOK}" * self._unseen
        self.instructions = f"{prompt_beside_tools(on_screen=self._unseen)}\n\n{task}"
        functions = functions_for(first.tools) if first.tools else [computer_use_tool()["function"]]
        self.tools = [
            {
                "name": one["name"],
                "description": one["description"],
                "inputSchema": one["parameters"],
            }
            for one in functions
        ]
        # Many clients never show a model the server's instructions.
        self.tools[-1]["description"] += f"\n\n{self.instructions}"

    async def call(self, name: str, arguments: Mapping[str, Any] | None) -> Json:
        attempt, unseen, self._unseen = self._attempt, self._unseen, False
        # Any other agent is given the first screen, so here too it costs no step and no time.
        if unseen and (name, arguments) == ("computer_use", {"action": "screenshot"}):
            return _result([attempt.observation.instruction, *shown(attempt.observation)])
        if (seen := await attempt.call(name, arguments or {})) is None:
            said = f"The sandbox failed. {ENDED}" if attempt.fault else ENDED
            return _result([said], failed=True)
        last = [] if attempt.running else [ENDED]
        return _result([*as_message(seen), *last], failed=bool(seen.error))


def _result(parts: list[Part], *, failed: bool = False) -> Json:
    content = [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {
            "type": "image",
            "data": base64.b64encode(part).decode(),
            "mimeType": media_type(part),
        }
        for part in parts
    ]
    return {"content": content, "isError": failed}


async def serve(episode: EpisodeTools) -> None:
    """Answers a client until it hangs up."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": episode.tools})

    async def call_tool(_context: object, call: Any) -> types.CallToolResult:
        return types.CallToolResult.model_validate(await episode.call(call.name, call.arguments))

    about: Json = {"version": VERSION, "instructions": episode.instructions}
    # OpenEnv needs version 1 of the SDK and verifiers version 2, so either may be installed.
    if version("mcp").startswith("1."):

        async def on_call(request: types.CallToolRequest) -> Any:
            return await call_tool(None, request.params)

        server: Any = Server("tellerbox", **about)
        server.request_handlers |= {
            types.ListToolsRequest: list_tools,
            types.CallToolRequest: on_call,
        }
    else:
        handlers: Json = {"on_list_tools": list_tools, "on_call_tool": call_tool}
        server = Server("tellerbox", **about, **handlers)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
