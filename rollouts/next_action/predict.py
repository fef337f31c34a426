"""Asks an agent for each example's next step, doing only what the file does not have yet."""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import AsyncExitStack, contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ...actions import ActionError
from ...actions.dialects import check_dialect
from ...actions.vocabulary import read_step
from ...agents.agent import ProviderError
from ...agents.loading import AgentKind
from ...agents.models.agent import SCREENSHOTS
from ...agents.models.failures import Misconfigured
from ...agents.play import MOST_OUTAGES, AgentError, as_agent_error, reply_of
from ...engines import Rng
from ...scorer.step_input import as_text
from ...tasks import Task
from ...trajectories.files import sole_writer
from ...trajectories.next_action.examples import Prediction, examples_file, read_lines
from ...trajectories.next_action.split import Split
from ...trajectories.progress import Progress
from ..workers.in_process import work_through
from .own_prompts import OwnPrompt
from .prompts import Prompt, Prompted


class Predicted(BaseModel):
    examples: int
    predicted: int
    """The number in the file, those of earlier runs included."""
    agent_errors: int = 0
    """The number that are an exception, a refusal or an overflow. They count as wrong."""
    provider_errors: int = 0
    """The number that the provider failed. They are not written, and a rerun asks again."""
    first_error: str | None = None
    """The provider's first error, or else the agent's."""
    unparsable: int = 0
    """The number of replies with no valid action. They count as wrong."""
    first_unparsable: str | None = None


async def predict(
    split: Path,
    kind: AgentKind,
    agent: str,
    out: Path,
    *,
    screenshots: int | None,
    workers: int,
    progress: Progress,
) -> Predicted:
    """Writes predictions. `agent` has the agent's settings, which a resumed file must match.

    Without `screenshots`, a model is sent the usual number, or all of a data set's own.
    """
    examples = examples_file(split)
    if kind.tree:
        raise ValueError("An example has pixels only, so no agent that reads the tree can predict.")
    form = OwnPrompt if Split.beside(examples).dataset else Prompt
    screens = {prompt.id: prompt.screen for _, prompt in read_lines(examples, form)}
    async with AsyncExitStack() as stack:
        if kind.model:
            await stack.enter_async_context(kind.model)
        done = stack.enter_context(_resumed(out, agent, set(screens)))
        errors, outages = [error for error in done.values() if error], 0
        result = Predicted(examples=len(screens), predicted=len(done), agent_errors=len(errors))
        result.first_error = next(iter(errors), None)

        async def do(prompt: Prompt) -> None:
            nonlocal outages
            try:
                fields = await _ask(kind, prompt, examples.parent, screenshots)
            except Misconfigured as error:
                raise ValueError(str(error)) from None
            except ProviderError as error:
                if not result.provider_errors:
                    result.first_error = str(error)
                result.provider_errors += 1
                outages += 1
            else:
                outages = 0
                with out.open("a", encoding="utf-8", newline="\n") as file:
                    file.write(json.dumps({"id": prompt.id, **fields, "agent": agent}) + "\n")
                result.predicted += 1
                result.agent_errors += "error" in fields
                result.first_error = result.first_error or fields.get("error")
                progress(result.predicted, len(screens))

        progress(len(done), len(screens))
        missing = (prompt for _, prompt in read_lines(examples, form) if prompt.id not in done)
        await work_through(takewhile(lambda _: outages < MOST_OUTAGES, missing), do, workers)
        reasons = list(_unparsable(out, screens))
    result.unparsable, result.first_unparsable = len(reasons), next(iter(reasons), None)
    return result


def _unparsable(out: Path, screens: dict[str, tuple[int, int]]) -> Iterator[str]:
    for _, prediction in read_lines(out, Prediction):
        if not prediction.error:
            try:
                prediction.read(screens[prediction.id])
            except ActionError as error:
                yield as_text(str(error))


@contextmanager
def _resumed(out: Path, agent: str, ids: set[str]) -> Generator[dict[str, str]]:
    """The ids that the file has, each with its error if it is one."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with sole_writer(out):
        out.touch()
        done, whole = dict[str, str](), 0
        with out.open("r+b") as file:
            for line in file:
                if not line.endswith(b"\n") and line.startswith(b'{"id": ') and line[-1:] != b"}":
                    file.truncate(whole)  # A kill cut it short.
                    break
                try:
                    earlier = Prediction.model_validate_json(line)
                except ValueError:
                    raise ValueError(f"{out} holds other things. Choose another --out.") from None
                if earlier.agent != agent or earlier.id not in ids:
                    raise ValueError(f"{out} is another agent's or split's. Choose another --out.")
                done[earlier.id] = str(earlier.error or "")
                whole += len(line)
            else:
                file.seek(max(whole - 1, 0))
                file.write(b"\n" * (file.read(1) not in (b"", b"\n")))
        yield done


async def _ask(
    kind: AgentKind, prompt: Prompt, split: Path, screenshots: int | None
) -> dict[str, Any]:
    try:
        ask = _question(kind, prompt, split, screenshots)
    except (LookupError, TypeError, AttributeError):
        raise ValueError(f"The messages of {prompt.id!r} are not as `split` writes them.") from None
    try:
        with as_agent_error():
            reply = await reply_of(ask, blocks=not kind.model)
            if reply.dialect:
                check_dialect(reply.dialect)
    except AgentError as error:
        return {"error": str(error)}
    fields: dict[str, Any] = {"usage": reply.usage.model_dump()} if reply.usage else {}
    if reply.dialect:
        return {"output": _as_json(reply.output), "dialect": reply.dialect, **fields}
    try:
        actions = read_step(reply.output)
    except ActionError as error:
        return {"error": as_text(str(error)), **fields}
    return {"actions": [a.model_dump(mode="json", exclude_none=True) for a in actions], **fields}


def _question(
    kind: AgentKind, prompt: Prompt, split: Path, screenshots: int | None
) -> Callable[[], Any]:
    """Returns the call that asks the agent, with all that it is given read already."""
    if not (model := kind.model):
        return partial(_act, kind, prompt.id, prompt.observation(split))
    if isinstance(prompt, OwnPrompt):
        return partial(model.predict, prompt.with_images(split, screenshots), prompt.tools)
    dialect = model.dialect if model.TAKES_CONVERSATIONS else "qwen"
    return partial(model.predict, prompt.for_model(split, dialect, screenshots or SCREENSHOTS))


def _act(kind: AgentKind, id: str, observation: Prompted) -> Any:
    """Asks a new agent, so that none can carry a later step back to an earlier one."""
    task = Task(brief=observation.instruction, expect=[])
    return kind.build(task, Rng("agent", id)).act(observation)


def _as_json(output: object) -> Any:
    text = as_text(output)
    if isinstance(output, str):
        return text
    try:
        return json.loads(text)
    except ValueError:
        return text
