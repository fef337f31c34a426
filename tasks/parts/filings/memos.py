"""The goal of a workflow: stages of research, then a memo before a deadline."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from ....engines import Rng, SubmitMemo, ValueByDcf, ValueByMultiple
from ....engines.filings.memos import RATING_BAND, Claim, rating_for
from ....engines.filings.records import TOPICS, Topic
from ....engines.filings.valuation import WORKED
from ....engines.market.figures import rounded
from ...answers.expected import Near
from ...checks import Interruption, Move
from ...composing import Goal, Lookup
from ...redraw import require
from ...solving import Operator, number, work_out
from ...task import Stage
from . import viewer
from .memo_checks import (
    ASK_BACK,
    Concludes,
    Needed,
    OnTime,
    PointRight,
    TargetNear,
    WellCited,
    WellFormed,
)
from .subject import Source, Subject

DEADLINE = 75
Points = dict[Topic, tuple[str, str]]


class Draft(NamedTuple):
    """What a solution has found on screen."""

    symbol: str
    target: Decimal
    points: Points
    """Each one's value, and the highlights that it cites."""


def in_millions(topic: Topic, value: Decimal, *sources: Source) -> Needed:
    require(abs(value) > 40)
    return Needed(topic, Near(value, abs(value) / 200, "millions"), sources)


def per_share(topic: Topic, value: Decimal, *sources: Source) -> Needed:
    require(value > 1)
    reach = max(value / 200, Decimal("0.01"))
    return Needed(topic, Near(value, reach, "money"), sources)


def multiple_for(
    subject: Subject, base: Decimal, rng: Rng, *, plus: Decimal = Decimal(0)
) -> Decimal:
    """One that makes each rating as likely as another, when a share is `base` times it, `plus`."""
    upside = rng.choice((rng.integer(16, 45), rng.integer(-5, 5), rng.integer(-40, -16)))
    wanted = subject.world.market.last(subject.symbol) * (100 + upside) / 100
    require(base > 0)
    multiple = rounded((wanted - plus) / base, 1)
    require(Decimal("0.5") <= multiple <= 45)
    return multiple


def _thesis(symbol: str, target: Decimal, price: Decimal) -> str:
    return (
        f"The figures below put the value of {symbol} at ${target:,.2f} a share, against a last"
        f" price of ${price:,.2f}. By the house rule, we rate it"
        f" {rating_for(target, price).title()}."
    )


def file_memo(
    subject: Subject,
    points_asked: str,
    points: Sequence[Needed],
    target: Decimal,
    research: Callable[[Operator], Awaitable[Draft]],
    *stages: Sequence[object],
    valuation: ValueByDcf | ValueByMultiple | None = None,
    by: datetime | None = None,
) -> Goal:
    """Files a memo. Each stage depends on the one before, and the memo on all."""
    symbol, price = subject.symbol, subject.world.market.last(subject.symbol)
    # A target within the tolerance must never change the rating.
    require(abs(abs(target / price - 1) - RATING_BAND) > Decimal("0.025"))

    def route(look: Lookup) -> list[Move]:
        for evidence in stages:
            earlier = len(look.facts)
            look.need(*evidence)
            look.stages.append(Stage(look.facts[earlier:], after=look.stages[-1:]))
        # The worksheet is only an aid, but it cannot be used before its inputs are known.
        worked = [Stage([WORKED], after=look.stages[-1:])] if valuation else []
        look.stages += [*worked, Stage(command="submit_memo", after=[*look.stages])]
        claims = [
            Claim(
                topic=p.topic,
                value=str(p.expected),
                sources=[*{s.passage.id: 0 for s in p.sources}],
            )
            for p in points
        ]
        memo = SubmitMemo(
            symbol=symbol, rating=rating_for(target, price), target=rounded(target, 2),
            confidence=0.95, thesis=_thesis(symbol, target, price), points=claims,
        )  # fmt: skip
        return [*filter(None, [valuation]), memo]

    async def solve(ui: Operator) -> None:
        await _file(ui, await research(ui))

    due = f"within {DEADLINE} steps" + (f" and by {by:%H:%M}" if by else "")
    terms = [
        f"Then file a memo on the company {due}, rated by the house rule, with a short thesis and"
        " your confidence that the memo is right. Make these points and no others, each citing"
        f" only what shows it: {points_asked}. The target is right within 1%, and other figures"
        " within 0.5%.",
        f"I need your memo on the company filed {due}. It should have a short thesis, the rating"
        " that the house rule gives, and how sure you are that it is all correct. Its only points"
        f" should be {points_asked}; for each, cite just what shows it. I will accept a target"
        " within 1%, and other figures within 0.5%.",
        f"Deliverable: a memo on the company, filed {due}, with a house-rule rating, a short"
        f" thesis and your confidence in its being right. Points, and no others: {points_asked}."
        " Citations: only what shows each point. Tolerance: 1% on the target, 0.5% on other"
        " figures.",
    ]
    valued = [PointRight(symbol, point, points_asked) for point in points]
    asking = Interruption(ASK_BACK, lambda world, _: any(one.is_prose(world) for one in valued))
    checks = [
        *valued,
        TargetNear(symbol, target),
        WellFormed(symbol, [point.topic for point in points]),
        WellCited(symbol, points),
        Concludes(symbol),
        OnTime(symbol, DEADLINE, by),
    ]
    return Goal(checks, solve, route=route, terms=terms, interruptions=[asking])


async def _file(ui: Operator, draft: Draft) -> None:
    await viewer.open_company(ui, draft.symbol, say="The rating depends on the last price.")
    price = number(await ui.read("quote.last"))
    work_out(ui, "The percent upside", f"({draft.target} / {price} - 1) * 100", Decimal)
    await ui.click("nav.write", say="I have all that the memo needs.")
    await ui.fill("memo.symbol", draft.symbol)
    await ui.fill(
        "memo.target", f"{draft.target:.2f}\t95\t{_thesis(draft.symbol, draft.target, price)}"
    )
    await ui.choose(
        "memo.rating",
        rating_for(draft.target, price).title(),
        say="The house rule gives the rating from that upside.",
    )
    for row, (topic, (value, cited)) in enumerate(draft.points.items(), 1):
        await ui.choose(f"memo.topic{row}", TOPICS[topic], say=f"{cited} shows {value}.")
        await ui.fill(f"memo.value{row}", f"{value}\t{cited}")
    await ui.click("memo.submit")
