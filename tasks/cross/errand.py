"""How a template that crosses apps is registered, and how its task is put together."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Literal

from ...engines.history.tables import Change
from ...engines.requests import Query
from ..brokerage.desk import INVESTOR
from ..checks.base import Check, Move
from ..filings.shelf import Source, reading
from ..operator import Operator
from ..registry import Difficulty, Skill, Template, Writer, template
from ..task import Task

App = Literal["budget", "brokerage", "filings"]


def across(
    opens: App,
    difficulty: Difficulty,
    *skills: Skill,
    max_steps: int | None = None,
    version: int = 1,
) -> Callable[[Writer], Template]:
    return template(
        difficulty, skills=skills, app="cross", profile=INVESTOR, max_steps=max_steps, opens=opens,
        version=version,
    )  # fmt: skip


def errand(
    *briefs: str,
    expect: Sequence[Check],
    solve: Callable[[Operator], Coroutine[Any, Any, None]],
    reads: Sequence[Query[Any]] = (),
    facts: Sequence[str] = (),
    sources: Sequence[Source] = (),
    acts: Sequence[Move] | None = None,
    allow: Callable[[Change], bool] | None = None,
) -> Task:
    """Its route makes the `reads` that show the `facts`, reads the `sources`, and only then acts.

    `acts` are by default each check's own route in turn.
    """
    moves = acts or [move for check in expect for move in check.route()]
    return Task(
        brief=briefs[0],
        phrasings=briefs[1:],
        expect=expect,
        solve=solve,
        allow=allow,
        route=lambda: [*reads, *reading(sources), *moves],
        evidence=[*facts, *(source.fact for source in sources)],
    )
