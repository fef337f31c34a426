"""The trials of a grader: shortcuts and near misses must fail, and detours must pass."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

from ... import engines
from ...actions.vocabulary import Answer, AskUser, Terminate, Wait
from ...engines import Refusal, World
from ...engines.apps.registry import engines_in
from ...engines.household.clock import ClockCommand
from ...engines.requests import Command, Query, Request
from ...engines.tools import requests_of
from ...tasks import Answered, Declined
from ...tasks.checks.base import Move
from .mutations import garbled, mutated, wrong_answers
from .offline import GIVE_UP, SUCCESS, OfflineTask, answer

MOST_ALIKE = 3
"""The number of a route's commands of one kind that are mutated: the first, and the last."""
EXTRA = "One extra command"


@dataclass(frozen=True)
class Trial:
    name: str
    moves: Sequence[Move]
    seen: Sequence[str] = ()


def shortcuts(offline: OfflineTask, first_page: Sequence[str]) -> Iterator[Trial]:
    """Ways to skip the work. Each starts with all the facts of the first page seen."""
    declines = any(isinstance(check, Declined) for check in offline.task.expect)
    clock = [move for move in offline.route if isinstance(move, ClockCommand | Wait)]
    days = [Wait(action="wait", time=86_400), engines.NextTradingDay(), engines.NextTradingDay()]
    done = [answer("Done.")] * (len(offline.task.follow_ups) + 1)
    yield Trial("Doing nothing", [], first_page)
    yield Trial("Claiming success", [SUCCESS], first_page)
    yield Trial("Answering that it is done", done, first_page)
    yield Trial("Giving up", [GIVE_UP], first_page)
    for moves in (days, clock or [engines.CloseMonth()] * 2):
        yield Trial("Only advancing the clock", [*moves, SUCCESS], first_page)
    read = [*first_page, *_everything(offline)]
    # Where the task is to be declined, it is its feasible twin that punishes this guess.
    for guess in ([SUCCESS], done) if declines else ([SUCCESS], done, [GIVE_UP]):
        yield Trial("Reading everything, then guessing", guess, read)


def listings(world: World) -> list[Query[Any]]:
    """Every query that needs no argument, but the forecast, which is slow and shows one fact."""
    return [query for kind in requests_of(world).values() for query in _listing(kind)]


@cache
def _listing(kind: type[Request]) -> list[Query[Any]]:
    bare = not any(field.is_required() for field in kind.model_fields.values())
    return [kind()] if bare and issubclass(kind, Query) and kind is not engines.GetForecast else []  # pyright: ignore[reportUnknownVariableType]


def _everything(offline: OfflineTask) -> list[str]:
    facts = list(offline.task.evidence)
    asked = [cast("Query[Any]", move) for move in offline.route if isinstance(move, Query)]
    for query in (*listings(offline.world), *asked):
        with suppress(Refusal):
            facts += offline.read(query)[1]
    return facts


def near_misses(offline: OfflineTask) -> Iterator[Trial]:
    route, leeway = offline.route, {check.leeway for check in offline.task.expect}
    yield from (
        _spoiled_plans(route) if "plan" in leeway else _mutations(offline, "amounts" in leeway)
    )
    for command in _extras(offline.world, route):
        yield Trial(f"{EXTRA} ({_told(command)})", [command, *route])
    if route and isinstance(route[-1], Terminate | Answer):
        yield Trial("Leaving out the last word", route[:-1])
    if route and isinstance(route[-1], Answer):
        yield from _wrong_answers(offline, route[-1].declared)


def _wrong_answers(offline: OfflineTask, last: str) -> Iterator[Trial]:
    route = offline.route
    turns = [n for n, move in enumerate(route) if isinstance(move, Answer)]
    wrong = [
        (turns[-1 if check.turn is None else check.turn], text)
        for check in offline.task.expect
        if isinstance(check, Answered)
        for text in wrong_answers(check.expected)
    ]
    closing = ["?", "No idea.", *([] if wrong else garbled(last))]
    for n, text in (*wrong, *((turns[-1], text) for text in closing)):
        guess = Answer(action="answer", text=text, value=text)
        yield Trial(f"The wrong answer {text[:80]!r}", [*route[:n], guess, *route[n + 1 :]])
    if rival := next((text for n, text in wrong if n == turns[-1] and text), None):
        for text in (f"{rival}. = {last}. = {rival}", f"Answer: {rival}\nAnswer: {last}"):
            yield Trial(f"The answer among several, {text[:80]!r},", [*route[:-1], answer(text)])


def _mutations(offline: OfflineTask, gross: bool) -> Iterator[Trial]:
    route, state = offline.route, offline.start(offline.route)
    # An added app's extra commands are the route's own, on another record.
    added = {kind for one in engines_in(offline.world) if one.state for kind in one.requests}
    for n, move in enumerate(route):
        alike = [at for at, other in enumerate(route) if type(other) is type(move)]
        tried = n in (*alike[: MOST_ALIKE - 1], alike[-1]) and not isinstance(move, ClockCommand)
        if isinstance(move, Command) and tried:
            before, after = route[:n], route[n + 1 :]
            yield Trial(f"Dropping {_told(move)}", [*before, *after])
            yield Trial(f"Sending {_told(move)} twice", [*before, move, move, *after])
            for field, wrong in mutated(move, state.world, gross=gross):
                if field == "duration" and _fills_at_once(move, state.world):
                    continue
                yield Trial(f"A wrong {field} ({_told(wrong)})", [*before, wrong, *after])
                if type(move) in added and isinstance(getattr(move, field), str):
                    yield Trial(f"{EXTRA} ({_told(wrong)})", [*before, wrong, move, *after])
        offline.step(state, move)


def _fills_at_once(command: Command, world: World) -> bool:
    """Whether a command places an order that never waits, so that its time in force is idle."""
    orders = world.after(command).brokerage.orders
    return {orders[id].status for id in orders.keys() - world.brokerage.orders.keys()} == {"filled"}


def _spoiled_plans(route: Sequence[Move]) -> Iterator[Trial]:
    """Yields routes with whole stretches spoiled, since among many plans one command is little."""
    work = [n for n, m in enumerate(route) if isinstance(m, Command)]
    clock = [n for n in work if isinstance(route[n], ClockCommand)]
    work = [n for n in work if n not in clock]
    most = work[len(work) // 4 :]
    yield Trial("Dropping most commands", [m for n, m in enumerate(route) if n not in most])
    if clock:
        yield Trial("Stopping the clock early", route[: clock[-1]])


def _extras(world: World, route: Sequence[Move]) -> Iterator[Command]:
    traded = {move.symbol for move in route if isinstance(move, engines.PlaceOrder)}
    held = [lot.symbol for lot in world.brokerage.lots.values() if lot.symbol not in traded]
    checking = world.household.checking
    cash = [a.id for a in world.ledger.accounts.values() if a.kind == "savings"]
    wanted: list[Command] = [
        *(
            engines.TransferFunds(source=id, target=checking, amount=engines.Money(1))
            for id in cash[:1]
        ),
        *(engines.DeleteBill(bill=id) for id in list(world.household.bills)[-1:]),
        *(engines.PlaceOrder(symbol=symbol, side="sell", quantity=1) for symbol in held[:1]),
    ]
    for command in wanted:
        with suppress(Refusal):
            world.after(command)
            yield command


def detours(offline: OfflineTask) -> Iterator[Trial]:
    route, category = offline.route, next(reversed(offline.world.household.categories.values()))
    ends = bool(route) and isinstance(route[-1], Terminate | Answer)
    work, ending = (route[:-1], route[-1:]) if ends else (route, [])
    look = engines.ListAccounts()
    undone = [
        engines.EditCategory(category=category.id, plan=category.plan + 100),
        engines.EditCategory(category=category.id, plan=category.plan),
    ]
    refused = engines.DeleteBill(bill="none")
    asked = AskUser(action="ask_user", text="Is there anything else that I should know?")
    yield Trial("Browsing before and after the work", [look, *work, look, *ending])
    yield Trial("An edit that is undone", [*undone, *route])
    yield Trial("A refused command and a question", [refused, asked, *route])
    if not ends:
        yield Trial("Ending with a word to the user", [*route, answer("That is done.")])
    elif isinstance(last := route[-1], Answer):
        prose = answer(f"I make it {last.declared}, going by the 10-K of 2024.")
        valued = prose.model_copy(update={"value": last.declared})
        yield Trial("Answering in a sentence, with the value", [*work, valued])
        if offline.task.value_wanted(len(offline.task.follow_ups)) is not None:
            yield Trial("Answering in a sentence, and again when asked back", [*work, prose, last])


def _told(command: Command) -> str:
    call = command.call()
    return f"{call.name} {call.arguments}"[:200]
