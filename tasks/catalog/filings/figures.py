"""Questions on the facts pages, which can be asked of imported companies too."""

from decimal import Decimal

from ....engines import GetFactHistory
from ....engines.filings.facts import fact_id, reported
from ....engines.filings.records import Reported
from ....engines.market.lines import BALANCES, SECTION_OF
from ... import Rng, Task, World, require, template
from ...answers.tolerance import near
from ...composing import answer, compose, known
from ...parts.filings import viewer
from ...parts.wording import label, named
from ...solving import Operator, number, work_out

LINES = ("revenue", "operating_income", "net_income", "total_assets", "equity", "receivables")


async def _open_facts(ui: Operator, symbol: str, fact: Reported, *, imported: bool) -> str:
    """Returns the figure's row."""
    await viewer.open_company(ui, symbol)
    if not imported:
        await ui.click("tabs.facts", say="Each figure is listed as it was last filed.")
    section = SECTION_OF[fact.line]
    if section != "income":
        await ui.click(f"statements.{section}")
    if "Q" in fact.period:
        await ui.click("periods.quarters")
    return f"facts.{fact.line}"


@template("easy", "read", app="filings", any_world=True, version=2)
def quarterly_figure(world: World, rng: Rng) -> Task:
    """Look a quarter's figure up on the facts page."""
    company, line = rng.choice(world.coverage().listings), rng.choice(LINES)
    symbol, facts = company.symbol, reported(world, company.symbol)
    in_force = {fact.period: fact for fact in facts if fact.line == line and "Q" in fact.period}
    require(in_force)
    fact = rng.choice(sorted(in_force.values(), key=lambda fact: fact.end)[-16:])
    expected, how = near(fact.value.scaleb(-6), "millions")

    async def look_up(ui: Operator) -> object:
        row = await _open_facts(ui, symbol, fact, imported=bool(world.filers))
        return number(await ui.read(f"{row}:{fact.period}"))

    who = named(company, rng)
    asks = [
        f"As last reported, what was the {label(line)} of {who}"
        f" {'at the end of' if line in BALANCES else 'for'} quarter {fact.period[-1]} of fiscal"
        f" {fact.period[2:6]}?",
        f"{who}, fiscal {fact.period[2:6]}, quarter {fact.period[-1]}: give the latest filed"
        f" figure for {'closing ' if line in BALANCES else ''}{label(line)}.",
        f"I am updating a quarterly model of {who}. Could you find its {label(line)}"
        f" {'at the close of' if line in BALANCES else 'in'} quarter {fact.period[-1]} of fiscal"
        f" {fact.period[2:6]}? If that was ever revised, I want the newest value.",
    ]
    query = GetFactHistory(symbol=symbol, period=fact.period, line=line)
    facts = [fact_id(symbol, fact, latest=True)]
    found = known(expected, look_up, query, *facts)
    return compose(world, answer(found), briefs=[f"{ask} {how}" for ask in asks])


@template("easy", "read calculate", app="filings", any_world=True, max_steps=40, version=2)
def size_of_revision(world: World, rng: Rng) -> Task:
    """Compare a figure as first filed and as revised."""
    company, line = rng.choice(world.coverage().listings), rng.choice(LINES)
    symbol, versions = company.symbol, dict[str, list[Reported]]()
    for fact in reported(world, symbol):
        if fact.line == line and "Q" not in fact.period:
            versions.setdefault(fact.period, []).append(fact)
    revised = [facts for facts in versions.values() if len(facts) > 1]
    require(revised)
    first, *_, last = rng.choice(revised)
    require(first.value > 50_000_000)

    async def look_up(ui: Operator) -> object:
        row = await _open_facts(ui, symbol, last, imported=bool(world.filers))
        await ui.read(f"{row}:{last.period}")
        await ui.click(f"{row}.{last.period}", say="Its history has each value filed.")
        values = [number(row["value"]) for row in await ui.read_table("versions")]
        return work_out(ui, "The change", f"({values[-1]} / {values[0]} - 1) * 100", Decimal)

    who = named(company, rng)
    asks = [
        f"{who} has revised its {label(line)} for fiscal {last.period[2:]}. By what percent does"
        " the figure now in force differ from the one first filed? A fall is negative. Answer in"
        " percent, within 0.1 points.",
        f"Compare the fiscal {last.period[2:]} {label(line)} of {who} as first filed and as it"
        " stands now. Give the percent change from the first, negative if it was lowered, within"
        " 0.1 points.",
        f"How large was the revision to {label(line)} at {who} for fiscal {last.period[2:]}? I"
        " want the current figure less the original, as a signed percent of the original. Within"
        " 0.1 points is right.",
    ]
    facts = [fact_id(symbol, last, latest=latest) for latest in (False, True)]
    query = GetFactHistory(symbol=symbol, period=last.period, line=line)
    expected = near((last.value / first.value - 1) * 100, "percent")[0]
    return compose(world, answer(known(expected, look_up, query, *facts)), briefs=asks)
