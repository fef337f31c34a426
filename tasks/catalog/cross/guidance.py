"""Positions and orders that follow a company's revenue guidance."""

from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from ....engines import GetPortfolio, ListOrders
from ....engines.brokerage.investor import rest_order
from ....engines.dates import written
from ....engines.filings.text.documents import Filing
from ... import Rng, Task, World, require, template
from ...composing import compose, each, known, read
from ...parts import brokerage
from ...parts.brokerage.history import hold, unsplit
from ...parts.brokerage.setups import drop_orders, shares_for
from ...parts.filings import viewer
from ...parts.filings.subject import Subject
from ...solving import Operator, day, work_out


class Update(NamedTuple):
    """A company's latest release that updated a year's guidance, and the release before it."""

    subject: Subject
    release: Filing
    before: Filing

    @staticmethod
    def of(subject: Subject) -> "Update":
        releases = pairwise(f for f in subject.filings if f.topic == "results")
        # The fourth quarter's release opens a new year, and so updates nothing.
        return Update(subject, *next(p for p in releases if not str(p[0].period).endswith("Q4")))

    @property
    def cut(self) -> Decimal:
        """In percent of the earlier midpoint."""
        return 100 - self.release.figure * 100 / self.before.figure


async def _releases(ui: Operator, symbol: str) -> None:
    await viewer.open_company(ui, symbol)
    await viewer.choose_item(ui, "2.02")


@template("hard", "search calculate form", app="cross", opens="filings", max_steps=40, version=3)
def trim_after_8k(world: World, rng: Rng) -> Task:
    """Read how far an 8-K cut guidance, then trim the position in proportion."""
    cuts = [u for u in map(Update.of, Subject.every(world)) if u.cut > Decimal("0.3")]
    update = rng.choice(sorted(cuts, key=lambda update: update.release.filed)[-5:])
    subject, filed, step = update.subject, update.release.filed, rng.integer(2, 12) * 5
    exact = hold(world, rng, subject.symbol) * update.cut * step / 100
    # Rounding the cut to two decimals on the way must give the same number of shares.
    rough = exact * round(update.cut, 2) / update.cut
    require(12 < update.cut * step < 70 and exact > 8 and int(exact) == int(rough))
    require(Decimal("0.1") < exact % 1 < Decimal("0.9"))

    async def look_up(ui: Operator) -> int:
        await _releases(ui, subject.symbol)
        rows = [row for row in await ui.read_table("filings") if day(row["filed"]) <= filed]
        await ui.click(rows[0].control("open"), say="This is the release that cut it.")
        now = await viewer.read_guidance(ui)
        await ui.press("alt", "left", say="What was the guidance before that?")
        await ui.click(rows[1].control("open"))
        old = await viewer.read_guidance(ui)
        held = await read(ui, brokerage.positions.figure(subject.symbol, "quantity"))
        return work_out(ui, "Shares to sell", f"{held} * {step} * (1 - {now} / {old})", int)

    name, when = subject.named(rng), written(filed)
    releases = subject.guidance(update.release), subject.guidance(update.before)
    shares = known(int(exact), look_up, *releases, GetPortfolio(), f"position:{subject.symbol}")
    briefs = [
        f"{name} lowered its revenue guidance in its results 8-K of {when}. Work out by what"
        " percent the midpoint fell from the company's previous guidance, and multiply that by"
        f" {step}. Sell that percentage of my shares at market, rounded down to a whole share.",
        f"I've only now seen that {name} cut its outlook in the earnings 8-K it filed on {when}. My"
        f" rule is to let go of {step}% of a position for every 1% taken off the midpoint of the"
        " revenue guidance, pro rata. Compare it with the quarter before's release and trim"
        " accordingly, at market. Round the shares down.",
        f"Trim {name} at market. Shares to sell, rounded down: shares held x {step} x (1 - new"
        f" midpoint / old midpoint). New is the revenue guidance in its results 8-K of {when}, and"
        " old is that in the results 8-K before it.",
    ]
    return compose(world, brokerage.sell(subject.symbol, shares), briefs=briefs)


@template("hard", "search judge form", app="cross", opens="brokerage", max_steps=80, version=2)
def cancel_bids_on_lowered_guidance(world: World, rng: Rng) -> Task:
    """Cancel the open bids on those companies whose last update lowered guidance."""
    updates = [Update.of(subject) for subject in rng.shuffled(Subject.every(world))]
    updates = [u for u in updates if unsplit(world, u.subject.symbol, u.before.filed)]
    count = rng.integer(2, 4)
    lowered, raised = [u for u in updates if u.cut > 0], [u for u in updates if u.cut < 0]
    chosen = rng.shuffled([*lowered[:count], *raised[: 6 - count]])
    require(len(chosen) == 6)
    drop_orders(world)
    bids = [
        rest_order(world, rng, s, "buy", shares_for(world, s, 2000), rng.integer(3, 9))
        for s in (update.subject.symbol for update in chosen)
    ]

    async def look_up(ui: Operator) -> list[str]:
        await ui.click("nav.orders", say="Which stocks have a bid?")
        rows, lowered = await ui.read_table("orders"), list[str]()
        for row in rows:
            await _releases(ui, row.name)
            period = (await ui.find_row("filings"))["period"]
            await viewer.open_first(ui, period=period.replace("Q4", "Q3"))
            cut = "lowers" in await viewer.read_on(ui, "revenue of", "the guidance")
            ui.note(f"{row.name} {'lowered it' if cut else 'did not lower it, so its bid stays'}.")
            lowered += [row.id] * cut
        return lowered

    ids = [bid.id for bid, update in zip(bids, chosen, strict=True) if update.cut > 0]
    sources = (update.subject.guidance(update.release) for update in chosen)
    doomed = known(ids, look_up, ListOrders(), *(f"order:{bid.id}" for bid in bids), *sources)
    briefs = [
        "Cancel each of my open buy orders whose company lowered the midpoint of its revenue"
        " guidance in its latest results 8-K, and leave the others. A fourth-quarter release only"
        " opens a new year's guidance, so where that is the latest, go by the third quarter's.",
        "I don't want to be bidding for companies that are guiding down. For every stock I have a"
        " buy order on, check its newest earnings 8-K, passing over any for a fourth quarter, and"
        " pull the order if that release cut the revenue midpoint. Press rumors don't count.",
        "Review of open bids. Source: each company's most recent Item 2.02 filing for a first,"
        " second or third quarter. Revenue guidance lowered at the midpoint: cancel the order."
        " Otherwise: keep it.",
    ]
    return compose(world, each(doomed, brokerage.cancel).today(), briefs=briefs)
