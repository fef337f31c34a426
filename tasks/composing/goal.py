"""A goal: one thing to be done, with its checks, its clicks and its words."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeVar

from ...engines import Command, Month, World
from ...engines.history.changes import changes_between
from ..answers.expected import Unit
from ..answers.tolerance import how_to_answer, near
from ..checks import After, Answered, By, Check, Funded, Interruption, Move
from ..redraw import require
from ..solving import Operator
from .value import Given, Lookup, Value, Wording, read

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Goal:
    checks: Sequence[Check] | Callable[[Lookup], Sequence[Check]]
    """As a function, given the world that the earlier goals leave."""
    do: Callable[[Operator], Awaitable[object]]
    """Does it on screen, from any page."""
    words: Callable[[Wording], str] | None = None
    """An order, in lower case and with no full stop."""
    route: Callable[[Lookup], Sequence[Move]] | None = None
    """Does it through tools; by default, each check's own route in turn."""
    keeps: Callable[[World], object] | None = None
    """A measure of the world that it sets, and that no later goal may change."""
    terms: Sequence[str] = ("",)
    """Wordings of a last sentence for each brief, such as how to answer."""
    interruptions: Sequence[Interruption] = ()
    needs_deadline: bool = False
    """Whether it is for today, and briefs written by hand have yet to say so."""

    def expect(self, look: Lookup) -> Sequence[Check]:
        return self.checks(look) if callable(self.checks) else self.checks

    def today(self, *, stated: bool = False) -> Goal:
        """Returns the goal, which must be done before the first day ends.

        If all of a task's goals are for today, `compose` ends each brief by saying so, unless the
        briefs have `stated` it in their own words.
        """

        def timed(look: Lookup, check: Check) -> Check:
            require(
                look.world.today == look.start.today, "A goal for today follows one that waits."
            )
            return By(look.start.today, check)

        return replace(self._timed(timed, lambda _: "today"), needs_deadline=not stated)

    def after(self, earlier: Goal) -> Goal:
        """Returns the goal, whose money may not be sent before that of an earlier one."""

        def timed(look: Lookup, check: Check) -> Check:
            source, began = look.done.get(earlier.do) or (check, None)
            if not (began and _sends(source, began) and _sends(check, look.world)):
                raise ValueError("`after` orders two goals of one task that both move money.")
            return After(source, check)

        return self._timed(timed, lambda say: f"only once step {say.steps[earlier.do]} is done")

    def _timed(
        self, timed: Callable[[Lookup, Check], Check], when: Callable[[Wording], str]
    ) -> Goal:
        def checks(look: Lookup) -> list[Check]:
            return [timed(look, check) for check in self.expect(look)]

        def words(say: Wording) -> str:
            return f"{self.said(say)}, {when(say)}"

        return replace(self, checks=checks, words=words)

    def said(self, say: Wording) -> str:
        if not self.words:
            raise ValueError("A goal has no words of its own, so give `compose` the briefs.")
        return self.words(say)


def _sends(check: Check, world: World) -> bool:
    commands = [move for move in check.route() if isinstance(move, Command)]
    if isinstance(getattr(check, "check", check), Funded):  # It may have had to wait.
        return True
    return any(change.moved for change in changes_between(world, world.after(*commands)))


def each(items: Given[Iterable[T]], goal: Callable[[T], Goal]) -> Goal:
    """The goal of doing one thing for each of some records. It needs briefs written by hand."""

    async def do(ui: Operator) -> None:
        for item in await read(ui, items):
            await goal(item).do(ui)

    return Goal(lambda look: [c for item in look(items) for c in goal(item).expect(look)], do)


def answer(value: Value[Any], unit: Unit | None = None, within: str | None = None) -> Goal:
    """The goal of telling the user a value. With a `unit`, a figure `within` some of it will do."""

    def checks(look: Lookup) -> list[Check]:
        truth = look(value)
        if unit:
            truth, _ = near(Decimal(getattr(truth, "plain", truth)), unit, within)
        elif isinstance(truth, Decimal | str) and not isinstance(truth, Month):
            raise TypeError("To answer with a decimal, give its `unit`; with a record, its `name`.")
        return [Answered(truth)]

    async def do(ui: Operator) -> None:
        found = await read(ui, value)
        await ui.answer(
            f"{found:,.2f}".removesuffix(".00") if isinstance(found, Decimal) else found
        )

    terms = how_to_answer(unit, within) if unit else ""
    return Goal(checks, do, lambda say: f"answer with just {say(value)}", terms=[terms])
