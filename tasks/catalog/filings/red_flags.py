"""Workflows that turn on something wrong with a company's accounts."""

from dataclasses import replace
from decimal import Decimal
from itertools import product

from ....engines import ListFilings
from ....engines.filings.generator.books import FIRST
from ....engines.filings.reading import filing_fact
from ....engines.market.figures import figure_fact
from ....engines.market.generator.findings import KINDS, Kind
from ... import Rng, Task, World, require, template
from ...answers.expected import Near, OneOf
from ...composing import compose
from ...parts.filings import notes, viewer
from ...parts.filings.memo_checks import Needed
from ...parts.filings.memos import Draft, file_memo, in_millions, multiple_for, per_share
from ...parts.filings.subject import Subject
from ...solving import Operator, work_out
from .anomalies import AUDITOR_NAMES, growth
from .calculations import AFTER_TAX
from .coverage import cite_earnings, earnings


def _gain(subject: Subject, year: int) -> Needed:
    period, sale = f"FY{year}", subject.opening(subject.latest("2.01"), "2.01")
    gain, sold = -subject.amount(year, "disposal_gain"), subject.figure(year, "disposal_gain")
    return replace(
        in_millions("gain", gain, sold),
        instead=[subject.facts(f"{period}Q3", "disposal_gain")],
        also=[sale.fact, subject.registrant.fact(period, "gain")],
    )


@template("hard", "plan report search anomaly calculate", app="filings", max_steps=95, version=4)
def quality_of_earnings(world: World, rng: Rng) -> Task:
    """Workflow: find a one-off gain, and value what is left."""
    subject, year = Subject.with_finding(world, rng, "gain")
    gain, shares = -subject.amount(year, "disposal_gain"), subject.per_share(year, "shares")
    (eps, reported), sold = earnings(subject, year), subject.figure(year, "disposal_gain")
    adjusted = eps - gain * AFTER_TAX / shares
    require(adjusted > 2 and shares > 25)
    multiple = multiple_for(subject, adjusted, rng)
    one_off = _gain(subject, year)
    point = replace(
        per_share("adjusted_eps", adjusted, sold, *reported.sources),
        instead=[[*first, *second] for first, second in product(one_off.ways, reported.ways)],
        also=[*one_off.also, *subject.facts(f"FY{year}", "pretax_income", "tax")],
    )

    async def research(ui: Operator) -> Draft:
        symbol = await viewer.open_filer(ui, subject.sector, "2.01", year)
        before_tax, tax, place = await notes.read_gain(ui, year)
        first, (earned, count) = await notes.cite(ui, place), await viewer.read_per_share(ui)
        second = await viewer.cite_match(ui)
        formula = f"{earned} - ({before_tax} - {tax}) / {count}"
        lasting = work_out(ui, "Earnings per share without it", formula, Decimal)
        return Draft(symbol, work_out(ui, "The target", f"{lasting} * {multiple}", Decimal), {
            "gain": (f"${before_tax} million", first),
            "adjusted_eps": (f"${lasting:.2f}", f"{first}, {second}"),
        })  # fmt: skip

    wanted = "one-off gain (before tax) and adjusted earnings per share"
    points = [one_off, point]
    stages = [ListFilings(sector=subject.sector, item="2.01"), sold], reported.sources
    memo = file_memo(subject, wanted, points, adjusted * multiple, research, *stages)
    asks = [
        f"First find the listed {subject.sector} company whose fiscal {year} profit was lifted"
        " by a one-off gain. Next take that gain, after tax, out of its earnings per share,"
        f" and set its target at {multiple} times what is left.",
        f"A one-off gain flattered the fiscal {year} profit of one listed {subject.sector}"
        " company. Please find it, work out its earnings per share without the after-tax gain,"
        f" and take {multiple} times that as your target.",
        f"Company: the listed {subject.sector} one with a non-recurring gain in fiscal {year}."
        f" Target: {multiple} times adjusted earnings per share, which leaves out that gain"
        " net of tax.",
    ]
    return compose(world, memo, briefs=asks)


def _restatement(subject: Subject, year: int) -> Needed:
    restated = subject.figure(year, "net_income")
    first = subject.source(subject.report(year), restated.fact + FIRST)
    was, now = _first_net_income(subject, year), subject.amount(year, "net_income")
    require(now > 0)
    cut, note = was - now, subject.opening(subject.report(year), "note")
    (quarter,) = subject.facts(f"FY{year}Q4", "net_income")
    # The amendment prints it as a negative adjustment, and "by how much" may be a percent.
    percents = [Near(cut / base * 100, cut / base / 2, "percent") for base in (was, now)]
    return replace(
        in_millions("restatement", cut, restated, first),
        instead=[[quarter, quarter + FIRST]],
        also=[note.fact, subject.registrant.fact(f"FY{year}", "withdrawn")],
        or_as=[Near(-cut, cut / 200, "millions"), *percents],
    )


def _first_net_income(subject: Subject, year: int) -> Decimal:
    first = subject.world.market.first_reported(subject.symbol)[f"FY{year}"].figures
    return (first["net_income"] or Decimal(0)).scaleb(-6)


async def _cite_restatement(ui: Operator) -> tuple[str, str]:
    change, cited = await viewer.cite_cell(ui, "doc.restatement.net_income.change")
    return f"${-change} million", cited


@template("hard", "plan report search judge calculate", app="filings", max_steps=95, version=3)
def restatement_note(world: World, rng: Rng) -> Task:
    """Workflow: follow a non-reliance notice to the corrected earnings."""
    subject, year = Subject.with_finding(world, rng, "restatement")
    notice, peers = subject.latest("4.02"), Subject.every(world, subject.sector)
    when = notice.filed.year
    require(sum((f.topic, f.filed.year) == ("4.02", when) for p in peers for f in p.filings) == 1)
    (eps, reported), overstated = earnings(subject, year), _restatement(subject, year)
    multiple = multiple_for(subject, eps, rng)

    async def research(ui: Operator) -> Draft:
        await ui.choose("filter.sector", subject.sector, say="Who withdrew its statements?")
        await viewer.choose_item(ui, "4.02")
        await viewer.open_filed_in(ui, when)
        symbol, text = ui.text("title").split()[0], await ui.read("doc.4.02-1", "fiscal")
        await viewer.open_report(ui, symbol, int(viewer.after("fiscal", text)))
        cut = await _cite_restatement(ui)
        earned, cited = await viewer.cite_cell(ui, "doc.restatement.eps.restated")
        target = work_out(ui, "The target", f"{earned} * {multiple}", Decimal)
        return Draft(symbol, target, {"restatement": cut, "eps": (f"${earned}", cited)})

    wanted = "restatement (by how much net income had been overstated) and earnings per share"
    stages = (
        [ListFilings(sector=subject.sector, item="4.02"), filing_fact(notice.id)],
        [*overstated.sources, *reported.sources],
    )
    memo = file_memo(subject, wanted, [overstated, reported], eps * multiple, research, *stages)
    asks = [
        f"First find the listed {subject.sector} company that warned in {when} that its"
        " statements could not be relied on. Next see how it corrected them, and set its"
        f" target at {multiple} times that year's correct earnings per share.",
        f"In {when}, a listed {subject.sector} company told investors to stop relying on its"
        " financial statements. Please track it down, find the corrected earnings per share"
        f" for the year concerned, and take {multiple} times that as your target.",
        f"Company: the listed {subject.sector} one that filed a non-reliance notice in {when}."
        f" Target: {multiple} times earnings per share, as restated, for the year that the"
        " notice was about.",
    ]
    return compose(world, memo, briefs=asks)


def _red_flag(subject: Subject, year: int, kind: Kind) -> Needed:
    gap = growth(subject, year, "receivables") - growth(subject, year, "revenue")
    require(gap > 25 if kind == "receivables" else gap < 12)
    match kind:
        case "restatement":
            return _restatement(subject, year)
        case "gain":
            return _gain(subject, year)
        case "auditor":
            name = OneOf(subject.registrant.auditor(year), AUDITOR_NAMES)
            return Needed(kind, name, [subject.disclosure(year, "auditor")])
        case "covenant":
            source = subject.disclosure(year, "leverage")
            require((test := subject.covenant(year)).is_broken)
            limit = subject.registrant.fact(f"FY{year}", "limit")
            expected = Near(test.ratio, max(test.ratio / 200, Decimal("0.01")), "plain")
            lines = ("short_term_debt", "long_term_debt", "operating_income", "depreciation")
            waiver = subject.opening(subject.latest("1.01"), "1.01")
            parts = subject.facts(f"FY{year}", *lines)
            return Needed(kind, expected, [source], instead=[parts], also=[limit, waiver.fact])
        case "receivables":
            facts = [figure_fact(subject.symbol, f"FY{one}", kind) for one in (year, year - 1)]
            sales = [figure_fact(subject.symbol, f"FY{one}", "revenue") for one in (year, year - 1)]
            grew = growth(subject, year, kind)
            require(grew > 20)
            sources = [subject.source(subject.report(year), fact) for fact in facts]
            return Needed(kind, Near(grew, grew / 200, "percent"), sources, also=sales)


async def _spot_red_flag(
    ui: Operator, year: int, *, restated: bool
) -> tuple[Kind, tuple[str, str]]:
    if restated:
        return "restatement", await _cite_restatement(ui)
    if (gain := await notes.read_gain(ui, year)).before_tax:
        return "gain", (f"${gain.before_tax} million", await notes.cite(ui, gain.place))
    if (test := await notes.read_covenant(ui)).ratio > test.limit:
        return "covenant", (str(test.ratio), await notes.cite(ui, test.place))
    if auditor := await notes.read_new_auditor(ui):
        return "auditor", (auditor, await notes.cite(ui, "doc.9-1"))
    await ui.click("contents.customers", say="That leaves the receivables.")
    now, first = await viewer.cite_cell(ui, f"doc.aging.net.FY{year}")
    then, second = await viewer.cite_cell(ui, f"doc.aging.net.FY{year - 1}")
    grew = work_out(ui, "The percent that they grew", f"({now} / {then} - 1) * 100", Decimal)
    return "receivables", (f"{grew:.2f}%", f"{first}, {second}")


@template("hard", "plan report read anomaly judge", app="filings", max_steps=95, version=4)
def red_flag_review(world: World, rng: Rng) -> Task:
    """Workflow: tell which of five red flags a year has, and discount for it."""
    kind = rng.choice(KINDS)
    subject, year = Subject.with_finding(world, rng, kind)
    flag, (eps, reported) = _red_flag(subject, year, kind), earnings(subject, year)
    cuts = dict(zip(KINDS, rng.sample(range(5, 35, 5), len(KINDS)), strict=True))
    base = eps * (100 - cuts[kind]) / 100
    multiple = multiple_for(subject, base, rng)

    async def research(ui: Operator) -> Draft:
        _, restated = await viewer.open_report(ui, subject.symbol, year)
        found, point = await _spot_red_flag(ui, year, restated=restated)
        earned, cited = await cite_earnings(ui)
        target = work_out(ui, "Target", f"{earned} * {multiple} * (1 - {cuts[found]}%)", Decimal)
        return Draft(subject.symbol, target, {found: point, "eps": cited})

    who = subject.named(rng)
    wanted = (
        "earnings per share, and the red flag (give, in that order of flags, the"
        " percent that receivables grew, to a decimal place or more; the gain before tax; the"
        " leverage ratio; the new auditor; or by how much net income had been overstated)"
    )
    stage = [*flag.sources, *reported.sources]
    memo = file_memo(subject, wanted, [flag, reported], base * multiple, research, stage)
    asks = [
        f"The fiscal {year} accounts of {who} have one of five red flags. Find it, and set the"
        f" target at {multiple} times that year's earnings per share as they now stand, less"
        f" {cuts['receivables']}% for a receivables build-up, {cuts['gain']}% for a one-off"
        f" gain, {cuts['covenant']}% for a covenant breach, {cuts['auditor']}% for an auditor"
        f" change or {cuts['restatement']}% for a restatement.",
        f"Something is amiss in the fiscal {year} accounts of {who}: a receivables build-up (a"
        f" {cuts['receivables']}% discount), a one-off gain ({cuts['gain']}%), a covenant"
        f" breach ({cuts['covenant']}%), an auditor change ({cuts['auditor']}%) or a"
        f" restatement ({cuts['restatement']}%). Please work out which. Your target is"
        f" {multiple} times that year's earnings per share as they now stand, less the"
        " discount for that flag.",
        f"Company: {who}. Target: {multiple} times fiscal {year} earnings per share as they"
        " now stand, cut for the one red flag that the year has. Cuts: receivables build-up,"
        f" {cuts['receivables']}%; one-off gain, {cuts['gain']}%; covenant breach,"
        f" {cuts['covenant']}%; auditor change, {cuts['auditor']}%; restatement,"
        f" {cuts['restatement']}%.",
    ]
    return compose(world, memo, briefs=asks)
