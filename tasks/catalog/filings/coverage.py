"""Workflows that review results, start coverage and compare an industry."""

from dataclasses import replace
from decimal import Decimal

from ....engines import ComparePeers, ListFilings
from ....engines.filings.generator.books import Books
from ....engines.market.figures import figure_fact
from ... import Rng, Task, World, require, template
from ...answers.expected import Near
from ...composing import compose
from ...parts.filings import viewer
from ...parts.filings.memo_checks import Needed
from ...parts.filings.memos import Draft, Points, file_memo, in_millions, multiple_for, per_share
from ...parts.filings.subject import Subject
from ...parts.filings.valuation import NET_DEBT, draw_dcf, net_debt, work_dcf
from ...solving import Operator, highest, number, see, work_out
from .trends import clear_leader


def earnings(subject: Subject, year: int) -> tuple[Decimal, Needed]:
    eps = subject.per_share(year, "eps")
    point = per_share("eps", eps, subject.figure(year, "eps"))
    return eps, replace(point, instead=[subject.facts(f"FY{year}", "net_income", "shares")])


def borrowings(subject: Subject, year: int) -> Needed:
    require(net_debt(subject, year) > 0)  # No brief says how to sign net cash.
    sources = [subject.figure(year, line) for line in NET_DEBT]
    return in_millions("net_debt", net_debt(subject, year), *sources)


async def cite_earnings(ui: Operator) -> tuple[Decimal, tuple[str, str]]:
    eps, _ = await viewer.read_per_share(ui)
    return eps, (f"${eps}", await viewer.cite_match(ui))


@template("hard", "plan report search calculate", app="filings", max_steps=95, version=3)
def earnings_review(world: World, rng: Rng) -> Task:
    """Workflow: find a sector's latest results, and value the guidance."""
    sector = Subject.draw(world, rng).sector
    peers = sorted(Subject.every(world, sector), key=lambda one: one.latest("results").filed)
    subject, release = peers[-1], peers[-1].latest("results")
    require(release.filed > peers[-2].latest("results").filed)
    period, company = str(release.period), subject.registrant.company
    require(company.factor(release.filed) == company.factor(world.today))
    figures = Books(subject.registrant, release.filed).figures(period)
    revenue, shares = (
        subject.source(release, figure_fact(subject.symbol, period, x))
        for x in ("revenue", "shares")
    )
    outlook = subject.guidance(release)
    sales = release.figure / figures["shares"]
    multiple = multiple_for(subject, sales, rng)
    require(figures["shares"] > 25_000_000)

    async def research(ui: Operator) -> Draft:
        await ui.choose("filter.sector", sector, say="Who reported last?")
        await viewer.choose_item(ui, "2.02")
        row = await viewer.open_first(ui)
        symbol, column = ui.text("title").split()[0], row["period"].replace(" ", "")
        sold, first = await viewer.cite_cell(ui, f"doc.quarter.revenue.{column}")
        count = number(await ui.read(f"doc.quarter.shares:{column}"))
        guided = await viewer.read_guidance(ui)
        cited = await viewer.cite_match(ui)
        points: Points = {
            "revenue": (f"${sold} million", first),
            "guidance": (f"${guided} million", cited),
        }
        target = work_out(ui, "The target", f"{guided} / {count} * {multiple}", Decimal)
        return Draft(symbol, target, points)

    wanted = "revenue (for the quarter) and guidance (the midpoint)"
    points = [
        in_millions("revenue", figures["revenue"].scaleb(-6), revenue),
        in_millions("guidance", release.figure.scaleb(-6), outlook),
    ]
    stage = [ListFilings(sector=sector, item="2.02"), revenue, shares, outlook]
    memo = file_memo(subject, wanted, points, sales * multiple, research, stage)
    asks = [
        f"Find the listed {sector} company that announced results most recently, and read the"
        f" release. Set its target at {multiple} times guided revenue per share, on the"
        " midpoint of its guidance and the quarter's weighted average shares.",
        f"Who was the last listed {sector} company to report results? Please go through its"
        " release, divide the midpoint of its revenue guidance by the quarter's weighted"
        f" average shares, and take {multiple} times that as your target.",
        f"Company: the listed one in {sector} with the newest earnings release. Target:"
        f" {multiple} times the midpoint of the revenue guidance in that release, over the"
        " quarter's weighted average shares.",
    ]
    return compose(world, memo, briefs=asks)


@template("hard", "plan report read calculate form", app="filings", max_steps=95, version=3)
def initiate_by_dcf(world: World, rng: Rng) -> Task:
    """Workflow: gather the inputs of a DCF, and value a share."""
    subject = Subject.draw(world, rng)
    year = subject.last_year
    query, terms = draw_dcf(subject, year, rng)
    target, price = query.read(world).per_share, world.market.last(subject.symbol)
    require(price / 2 < target < price * 2)
    parts = subject.facts(f"FY{year}", "operating_cash_flow", "capex")
    flow = subject.figure(year, "free_cash_flow")
    points = [
        replace(in_millions("free_cash_flow", query.cash_flow, flow), instead=[parts]),
        borrowings(subject, year),
    ]

    async def research(ui: Operator) -> Draft:
        await viewer.open_report(ui, subject.symbol, year)
        _, shares = await viewer.read_per_share(ui)
        cash, first = await viewer.read_cash_flow(ui), await viewer.cite_match(ui)
        debt, second = await viewer.read_net_debt(ui), await viewer.cite_match(ui)
        return Draft(subject.symbol, await work_dcf(ui, query, cash, debt, shares), {
            "free_cash_flow": (f"${cash} million", first), "net_debt": (f"{debt} million", second),
        })  # fmt: skip

    who = subject.named(rng)
    wanted = "free cash flow and net debt"
    stage = [flow, subject.figure(year, "shares"), *points[1].sources]
    memo = file_memo(subject, wanted, points, target, research, stage, valuation=query)
    asks = [
        f"We are starting to cover {who}. Set its target by discounted cash flow. {terms[0]}",
        f"Please initiate coverage of {who}, with a target from a DCF. {terms[1]}",
        f"Company: {who}. Target: its value per share by discounted cash flow. {terms[2]}",
    ]
    return compose(world, memo, briefs=asks)


@template("hard", "plan report compare calculate", app="filings", max_steps=95, version=3)
def best_in_industry(world: World, rng: Rng) -> Task:
    """Workflow: find a sector's best margin, and value it at the median P/E."""
    sector, year = Subject.draw(world, rng).sector, rng.integer(2024, 2025)
    peers, period = {one.symbol: one for one in Subject.every(world, sector)}, f"FY{year}"
    require(len(peers) > 2 and all(one.report(year) for one in peers.values()))
    asked = [
        ComparePeers(symbol=min(peers), year=year, metric=m) for m in ("operating_margin", "pe")
    ]
    margins, multiples = (query.read(world) for query in asked)
    by_symbol = {one.symbol: one.figures[0].value or Decimal(0) for one in margins.companies}
    subject = peers[clear_leader(by_symbol, Decimal("0.3"))]
    require(multiples.medians and by_symbol[subject.symbol] > 10)
    eps, reported = earnings(subject, year)
    premium, margin = rng.integer(-3, 6) * 5, by_symbol[subject.symbol]
    require(premium)
    stated = subject.figure(year, "operating_margin")
    parts = subject.facts(period, "operating_income", "revenue")

    async def research(ui: Operator) -> Draft:
        rows = await viewer.peers(ui, sector, "operating_margin")
        symbol = highest(ui, [row for one, row in rows.items() if one], period).name
        median = number(see(ui, (await viewer.peers(ui, sector, "pe", here=True))[""], period))
        await viewer.open_report(ui, symbol, year)
        await viewer.find(ui, "Operating margin", "the margin, to cite it")
        first = rows[symbol][period], await viewer.cite_match(ui)
        earned, second = await cite_earnings(ui)
        target = work_out(ui, "The target", f"{earned} * {median} * (1 + {premium}%)", Decimal)
        return Draft(symbol, target, {"operating_margin": first, "eps": second})

    wanted = "operating margin (to a decimal place or more) and earnings per share (as last filed)"
    expected = Near(margin, margin / 200, "percent")
    points = [Needed("operating_margin", expected, [stated], instead=[parts]), reported]
    target = eps * (multiples.medians[0].value or 0) * (100 + premium) / 100
    stages = (
        [*asked, *(figure_fact(symbol, period, "operating_margin") for symbol in peers)],
        reported.sources,
    )
    memo = file_memo(subject, wanted, points, target, research, *stages)
    asks = [
        f"First find the listed {sector} company with the highest operating margin in fiscal"
        f" {year}. Next read its annual report, and set its target at that year's earnings per"
        " share times the sector's median P/E for that year,"
        f" {'plus' if premium > 0 else 'less'} {abs(premium)}%.",
        f"Which listed {sector} company had the best operating margin in fiscal {year}? Please"
        f" value it at a {abs(premium)}% {'premium' if premium > 0 else 'discount'} to the"
        " sector's median P/E for that year, applied to the earnings per share in its annual"
        " report for that year, and make that your target.",
        f"Company: the listed {sector} one that leads on fiscal {year} operating margin."
        " Target: that year's earnings per share, from its annual report, times that year's"
        f" sector median P/E, with the product {'raised' if premium > 0 else 'cut'} by"
        f" {abs(premium)}%.",
    ]
    return compose(world, memo, briefs=asks)
