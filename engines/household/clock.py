"""The commands that move the clock, and a forecast of what moving it would bring."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from pydantic import Field

from ..brokerage.outcomes import outcomes
from ..brokerage.records import Brokerage
from ..dates import ONE_DAY, written
from ..market.calendar import is_session, on_or_after
from ..money import Money
from ..refusals import Refusal
from ..requests import Command, Query
from ..shifts.arrivals import pass_time
from ..world import World
from .records import Risks
from .simulation.days import advance
from .simulation.statements import daily_balances

MORNING = time(9)
LAST_YEAR = 2199


def _move_clock(world: World, until: datetime) -> list[str]:
    """Moves the clock, and returns what became of open orders and price alerts."""
    if until.year > LAST_YEAR:
        raise Refusal(f"The calendar ends with {LAST_YEAR}.")
    before = world.brokerage.copy()
    pass_time(world, until)
    return outcomes(before, world.brokerage)


class ClockCommand(Command):
    """Moves the clock, and changes nothing but through the passing of time."""


class CloseMonth(ClockCommand):
    """Live through the rest of this month and open the next one. This cannot be undone.

    Pay arrives, bills and minimum payments are taken, everyday spending goes on, and interest
    and fees are charged. The new month's categories are then assigned their plans.
    """

    def apply(self, world: World) -> str:
        closed = world.month
        news = _move_clock(world, datetime.combine(closed.plus(1).first, MORNING))
        return " ".join([f"{closed.name} is closed. It is now {world.month.name}.", *news])


class NextTradingDay(ClockCommand):
    """Let today's session play out, and move to the next open. This cannot be undone.

    Open orders may fill, day orders expire, trades settle, and the household's days pass too.
    """

    def apply(self, world: World) -> str:
        day = on_or_after(world.today + ONE_DAY)
        if not is_session(day):
            raise Refusal("The market has no further session.")
        news = _move_clock(world, datetime.combine(day, MORNING))
        return " ".join([f"It is now {written(day)}.", *news])


class Wait(ClockCommand):
    """Let simulated time pass, up to one day."""

    seconds: float = Field(ge=0, le=86_400)

    def apply(self, world: World) -> str:
        _move_clock(world, world.now + timedelta(seconds=self.seconds))
        return "Time has passed."


@dataclass(frozen=True)
class Forecast:
    fact: str
    account: str
    lowest: Money
    lowest_on: date
    balances: dict[date, Money]


class GetForecast(Query[Forecast]):
    """Project the main checking account from today to the 5th of the month after next.

    It assumes scheduled bills, autopay, typical spending, no new surprise, and variable pay
    halfway between its average and its worst.
    """

    def read(self, world: World) -> Forecast:
        # Another seed, so that the forecast gives away nothing of the real future.
        ahead = replace(world.copy(), seed=-1, brokerage=Brokerage())
        household = ahead.household
        household.risks = Risks()
        for income in world.household.incomes.values():
            lean = income.amount.times(200 - income.swing, over=200)
            household.incomes[income.id] = replace(income, amount=lean, swing=0)
        advance(ahead, datetime.combine(world.month.plus(2).day(5), MORNING))
        balances = {
            world.today + ONE_DAY * offset: balance
            for offset, balance in enumerate(daily_balances(ahead, household.checking, world.today))
        }
        lowest_on = min(balances, key=balances.__getitem__)
        fact = f"forecast:{world.month}"
        return Forecast(fact, household.checking, balances[lowest_on], lowest_on, balances)
