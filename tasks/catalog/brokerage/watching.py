"""Watchlists and price alerts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ....engines import AddWatchlist, GetQuote, ScreenStocks, WatchSymbol
from ....engines.history.tables import Change
from ....engines.household.records import new_id
from ....engines.money import ZERO
from ... import Money, Rng, Task, World, dollars, template
from ...checks import Achieved, Check, Move, Outcome, Verdict
from ...checks.comparison import folded
from ...composing import Goal, compose, each, known
from ...parts import brokerage
from ...parts.brokerage.screening import cut_between, screen
from ...parts.wording import label
from ...redraw import IllPosed
from ...solving import Operator, compare, highest, lowest, money, number, see


@template("easy", "drag compare", app="brokerage", max_steps=40, version=4)
def order_watchlist(world: World, rng: Rng) -> Task:
    """Drag a watchlist into price order."""
    ideas, falling = world.brokerage.watchlists["ideas"], rng.chance(50)
    by_price = {world.market.last(symbol): symbol for symbol in ideas.symbols[:5]}
    wanted, symbols = [by_price[p] for p in sorted(by_price, reverse=falling)], [*by_price.values()]
    shuffled = tuple(symbols[::-1] if symbols == wanted else symbols)
    world.brokerage.watchlists["ideas"] = replace(ideas, symbols=shuffled)

    async def solve(ui: Operator) -> None:
        for place in range(len(wanted) - 1):
            rows = (await ui.read_table("watchlist"))[place:]
            if (row := (highest if falling else lowest)(ui, rows, "last")) is not rows[0]:
                await ui.drag(row.control("grip"), rows[0].control("grip"), say="It comes next.")

    moves = [WatchSymbol(watchlist="ideas", symbol=s, position=n) for n, s in enumerate(wanted, 1)]
    briefs = [
        "Order my Ideas watchlist by last price, with the"
        f" {'highest' if falling else 'lowest'} first.",
        "Could you rearrange the Ideas watchlist so that its last prices run from"
        f" {'high to low' if falling else 'low to high'}, top to bottom?",
        f"Ideas watchlist: move the symbols into {'descending' if falling else 'ascending'}"
        " order of last price.",
    ]
    return compose(world, Goal([Achieved(*moves)], solve).today(), briefs=briefs)


@template("medium", "compare form", app="brokerage", version=2)
def alert_at_year_lows(world: World, rng: Rng) -> Task:
    """Set alerts for the watchlist's two weakest stocks."""
    quotes = [world.ask(GetQuote(symbol=one.symbol)) for one in world.market.listings]
    distinct = {q.change_percent: q for q in quotes if q.last > q.year_low}
    chosen = rng.sample(list(distinct.values()), 6)
    ideas = world.brokerage.watchlists["ideas"]
    world.brokerage.watchlists["ideas"] = replace(ideas, symbols=tuple(q.symbol for q in chosen))
    weakest = sorted(chosen, key=lambda q: q.change_percent)[:2]

    async def look_up(ui: Operator) -> list[tuple[str, Money]]:
        compare(ui, rows := await ui.read_table("watchlist"), "change")
        worst = sorted(rows, key=lambda row: number(row["change"]))[:2]
        return [(row.name, money(see(ui, row, "low"))) for row in worst]

    lows = known([(q.symbol, dollars(q.year_low)) for q in weakest], look_up)
    briefs = [
        "For the two stocks on my Ideas watchlist with the worst percent change today, set"
        " an alert for when each falls to its 52-week low.",
        "Two stocks on my Ideas watchlist are doing worse today, in percent, than the rest."
        " Please add a price alert for each, to go off at or below its own 52-week low.",
        "Rank the Ideas watchlist by today's percent change and take the bottom two. One alert"
        " each: price at or below the 52-week low.",
    ]
    alerts = each(lows, lambda low: brokerage.alert_below(*low)).today()
    return compose(world, alerts, briefs=briefs)


@dataclass(frozen=True)
class Listed(Check):
    """A new watchlist has this name, and these symbols in any order."""

    name: str
    symbols: Sequence[str]

    def _made(self, outcome: Outcome) -> list[Change]:
        lists = [c for c in outcome.changes if c.table == "watchlist" and c.after]
        new = (change for change in lists if change.id not in outcome.start.brokerage.watchlists)
        return [change for change in new if folded(change.after.name) == folded(self.name)]

    def judge(self, outcome: Outcome) -> Verdict:
        lists = outcome.end.brokerage.watchlists.values()
        named = (one for one in lists if folded(one.name) == folded(self.name))
        found = next((sorted(one.symbols) for one in named), None)
        holds = f"It holds {', '.join(found or ['nothing'])}."
        detail = "There is no such list." if found is None else holds
        name, listed = f"Listed {', '.join(self.symbols)} on {self.name}", set(found or ())
        done = len(listed) / len(self.symbols) if listed <= set(self.symbols) else 0.0
        return Verdict(name, found == sorted(self.symbols), detail, done=done)

    def asked_for(self, outcome: Outcome) -> Mapping[Change, Money]:
        """All but the adding of a wrong symbol that then stood overnight."""

        def is_wrong(change: Change) -> bool:
            held = change.before.symbols if change.before else ()
            return change in outcome.overnight and not {*change.after.symbols} <= {
                *self.symbols,
                *held,
            }

        return {change: ZERO for change in self._made(outcome) if not is_wrong(change)}

    def route(self) -> Sequence[Move]:
        watches = [WatchSymbol(watchlist=new_id(self.name, ()), symbol=s) for s in self.symbols]
        return [AddWatchlist(name=self.name), *watches]


@template("hard", "search form", app="brokerage", version=3)
def watchlist_from_screen(world: World, rng: Rng) -> Task:
    """Make a watchlist of a screen's results."""
    name = rng.choice(("Quality", "Shortlist", "Leaders"))
    metric = rng.choice(("roe", "net_margin", "revenue_growth", "fcf_margin"))
    year = rng.integer(2022, 2025)
    ranked, count = world.ask(ScreenStocks(year=year, sort=metric)).companies, rng.integer(3, 4)
    if (bar := cut_between(ranked[count].value(metric), ranked[count - 1].value(metric))) is None:
        raise IllPosed
    symbols, floor = [company.symbol for company in ranked[:count]], bar

    async def solve(ui: Operator) -> None:
        rows = await screen(ui, year, metric, floor)
        await ui.click("nav.monitor", say="They need a new watchlist.")
        await ui.click("watchlist.new")
        await ui.fill("newlist.name", f"{name}\n")
        await ui.click(f"lists.{new_id(name, ())}")
        for row in rows:
            await ui.fill("watch.symbol", f"{row['symbol']}\n")

    briefs = [
        f'Make a watchlist named "{name}" of every company whose'
        f" {label(metric)} was above {bar}% in fiscal {year}.",
        f"Which companies had {label(metric)} over {bar}% in fiscal {year}?"
        f' Please put all of them, and no others, on a new watchlist called "{name}".',
        f"Screen fiscal {year} for {label(metric)} above {bar}%. Start a new"
        f' watchlist, "{name}", and add each company that passes.',
    ]
    return compose(world, Goal([Listed(name, symbols)], solve), briefs=briefs)
