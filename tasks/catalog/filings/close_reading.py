"""Questions that no search snippet answers: the annual report has to be read."""

from ....engines.filings.generator.annual.business import Notice, supplier_notice
from ... import Operator, Rng, Task, World, answer, compose, known, read, require, template
from ...parts import filings
from ...parts.filings.subject import Subject


@template("medium", "read calculate", app="filings", version=2)
def overdue_receivables(world: World, rng: Rng) -> Task:
    """Add up late receivables from a table, whose bands and unit differ by company."""
    subject, year = Subject.with_year(world, rng)
    # A restated year has two annual reports, whose tables differ.
    require(not subject.registrant.has("restatement", year))
    who, days = subject.named(rng), rng.choice((30, 60, 90))
    asks = [
        f"At the end of fiscal {year}, how much of what customers owed {who} was more than {days}"
        " days past due? Go by that year's annual report, and deduct no allowance.",
        f"{who}, fiscal {year} annual report: give the year-end receivables that were overdue by"
        f" more than {days} days, before any allowance for losses.",
        f"I am checking how well {who} collects. By its annual report for fiscal {year}, what was"
        f" the gross amount of invoices unpaid more than {days} days after their due date when that"
        " year closed?",
    ]
    late = filings.past_due(subject.symbol, days, year)
    return compose(world, answer(late, "millions"), briefs=asks)


@template("medium", "read judge calculate", app="filings", max_steps=60)
def legal_exposure_in_force(world: World, rng: Rng) -> Task:
    """Give a footnote's estimate, which a later footnote has usually changed."""
    # The coin is tossed apart, so that redraws do not move its odds.
    corrected = Rng(world.seed, "corrected").chance(75)
    subject, year = Subject.with_year(world, rng)
    require((subject.annual(year).telling("possible-loss") == "corrected") == corrected)
    who = subject.named(rng)
    asks = [
        f"When {who} issued its annual report for fiscal {year}, what was the most that it thought"
        " its lawsuits might cost beyond what it had accrued?",
        f"Take the fiscal {year} annual report of {who} as a whole. As of its filing, how large was"
        " the reasonably possible loss from litigation in excess of the accrual, at the top end?",
        f"I need a worst case for the legal disputes of {who}, leaving out what it has already set"
        f" aside. What figure does its fiscal {year} annual report arrive at, as of the day it was"
        " filed?",
    ]
    exposure = filings.possible_loss(subject.symbol, year)
    return compose(world, answer(exposure, "millions"), briefs=asks)


@template("medium", "read compare judge", app="filings", max_steps=80, version=2)
def who_loses_a_supplier(world: World, rng: Rng) -> Task:
    """Tell which of four reports, in words of its own, says that a key supplier is leaving."""
    year = rng.integer(2021, 2025)
    filers = [one for one in Subject.every(world) if not one.registrant.listing.is_bank]

    def draw(notice: Notice, count: int) -> list[Subject]:
        fit = [one for one in filers if supplier_notice(one.registrant, year) == notice]
        require(len(fit) >= count)
        return rng.sample(fit, count)

    (subject,), reprieved = draw("stands", 1), rng.integer(1, 2)
    named = rng.shuffled([subject, *draw("withdrawn", reprieved), *draw("none", 3 - reprieved)])
    # The length of its paragraph must not give it away.
    by_length = sorted(named, key=lambda one: len(one.disclosure(year, "supplier").passage.text))
    require(by_length[Rng(world.seed, "length").integer(0, 3)] is subject)

    async def reading(ui: Operator) -> str:
        for one in named:
            if await read(ui, filings.losing_supplier(one.symbol, year)):
                return one.name
        return "None"

    listed = "; ".join(one.name for one in named)
    asks = [
        f"By their annual reports for fiscal {year}, one of these companies is losing a principal"
        f" supplier, by that supplier's own choice: {listed}. Which?",
        f"Read what each of these said of its suppliers in its fiscal {year} annual report:"
        f" {listed}. Name the one that an important supplier had decided to leave, and still meant"
        " to when the report was written.",
        f"I am screening for supply risk among {listed}. Only one disclosed in its annual report"
        f" for fiscal {year} that a key vendor was quitting it and had not been won back. Who was"
        " that?",
    ]
    found = known(subject.as_answer(), reading, subject.disclosure(year, "supplier"))
    return compose(world, answer(found), briefs=asks)
