"""Questions that value a share in the worksheet."""

from decimal import Decimal

from ....engines import ComparePeers
from ....engines.market.figures import figure_fact
from ... import Rng, Task, World, require, template
from ...answers.expected import Near
from ...composing import answer, compose, known
from ...parts.filings import viewer
from ...parts.filings.subject import Subject
from ...parts.filings.valuation import NET_DEBT, draw_dcf, ebitda_of, net_debt, work_dcf
from ...solving import Operator, number, see


@template("hard", "read calculate form", app="filings", version=2)
def discounted_value(world: World, rng: Rng) -> Task:
    """Value a share in the DCF worksheet."""
    subject = Subject.draw(world, rng)
    year = subject.last_year - rng.integer(0, 1)
    query, terms = draw_dcf(subject, year, rng)
    value = query.read(world).per_share

    async def look_up(ui: Operator) -> str:
        await viewer.open_report(ui, subject.symbol, year)
        (_, shares), flow = await viewer.read_per_share(ui), await viewer.read_cash_flow(ui)
        return f"${await work_dcf(ui, query, flow, await viewer.read_net_debt(ui), shares)}"

    who = subject.named(rng)
    asks = [
        f"What is a share of {who} worth by discounted cash flow? {terms[0]} Answer in dollars,"
        " within 1%.",
        f"Run a DCF on {who}. {terms[1]} Give the value per share in dollars, within 1%.",
        f"{terms[2]} On those terms, what does discounted cash flow make one share of {who} worth?"
        " Answer in dollars; within 1% is right.",
    ]
    sources = [subject.figure(year, line) for line in ("free_cash_flow", "shares", *NET_DEBT)]
    found = known(Near(value, value / 100, "money"), look_up, query, *sources)
    return compose(world, answer(found), briefs=asks)


@template("hard", "compare calculate form", app="filings", version=3)
def value_at_peer_multiple(world: World, rng: Rng) -> Task:
    """Value a share at its sector's median EV/EBITDA."""
    subject, year = Subject.draw(world, rng), rng.integer(2022, 2024)
    peers = ComparePeers(symbol=subject.symbol, year=year, metric="ev_ebitda")
    medians = peers.read(world).medians
    require(medians and len(Subject.every(world, subject.sector)) > 2)
    multiple, (ebitda, sources) = medians[0].value or Decimal(0), ebitda_of(subject, year)
    shares = subject.per_share(year, "shares")
    value = (multiple * ebitda - net_debt(subject, year)) / shares
    require(value > 10 and shares > 25 and ebitda > 100)

    async def look_up(ui: Operator) -> str:
        median = see(ui, (await viewer.peers(ui, subject.sector, "ev_ebitda"))[""], f"FY{year}")
        await viewer.open_report(ui, subject.symbol, year)
        (_, count), debt = await viewer.read_per_share(ui), await viewer.read_net_debt(ui)
        worth = await viewer.value_share(
            ui, "multiple", basis="EBITDA", figure=await viewer.read_ebitda(ui, year),
            multiple=number(median), net_debt=debt, shares=count,
        )  # fmt: skip
        return f"${worth}"

    who = subject.named(rng)
    asks = [
        f"Value a share of {who} at its sector's median EV/EBITDA for fiscal {year}, on that"
        " year's EBITDA (operating income before depreciation), closing net debt (total debt less"
        " cash) and weighted average shares. Answer in dollars, within 1%.",
        f"What would a share of {who} be worth if the company were priced at the median EV/EBITDA"
        f" of its sector? Take everything from fiscal {year}: the median, EBITDA (operating income"
        " before depreciation), year-end net debt (total debt less cash) and weighted average"
        " shares. Answer in dollars, within 1%.",
        f"{who}, all on fiscal {year}: multiply EBITDA (operating income before depreciation) by"
        " the sector's median EV/EBITDA, take off closing net debt (total debt less cash), and"
        " divide by weighted average shares. Give the result in dollars, within 1%.",
    ]
    sources += [subject.figure(year, line) for line in ("shares", *NET_DEBT)]
    facts = [figure_fact(subject.sector, f"FY{year}", "ev_ebitda")]
    expected = Near(value, value / 100, "money")
    return compose(world, answer(known(expected, look_up, peers, *facts, *sources)), briefs=asks)
