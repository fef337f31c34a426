"""Items 1 and 1A: the business, its suppliers and staff, and its risks."""

from typing import Literal

from ...text import wordings
from ...text.boilerplate import entries
from ...text.documents import Blocks, Paragraph, paragraph
from ...text.grammar import Said, listed
from ..registrant import Registrant
from .report import Report

Notice = Literal["stands", "withdrawn", "none"]


def business(report: Report) -> Blocks:
    registrant, say = report.registrant, report.say
    split = report.books.segments(report.year, "revenue")
    by_size = sorted(registrant.segments, key=split.__getitem__, reverse=True)
    overview = paragraph(
        say("{name} was [founded|established] in {founded} and is based in {city}.",
            founded=registrant.founded),
        say("We {business}.", business=registrant.trade.business),
        say("Our segments, from the largest by revenue, are {names}.", names=listed(by_size)),
        heading="Overview",
    )  # fmt: skip
    seasonal = "Demand is spread fairly evenly through the year."
    if registrant.listing.sector.december_quarter:
        seasonal = "Demand [peaks|is strongest] in the quarter that holds the year-end holidays."
    seasons = paragraph(
        say(seasonal),
        say("The results of one quarter are [not necessarily|not always] a guide to the year's."),
        heading="Seasons",
    )
    return [
        overview,
        *report.prose("business/about"),
        *(_segment(report, segment) for segment in registrant.segments),
        *report.prose("business/trade"),
        seasons,
        *report.prose("business/approach"),
    ]


def _segment(report: Report, segment: str) -> Paragraph:
    registrant = report.registrant
    headwind = registrant.rng("headwind", segment).choice(registrant.trade.headwinds)
    own = report.say.varied(segment, segment=segment, headwind=headwind)
    return paragraph(
        own("{segment} [serves|sells to] {customers} through [our own staff|partners|a mix of"
            " our own staff and partners]."),
        own("It competes on [price|service|reliability|breadth of range] and on [speed|long"
            " relationships|technical skill]."),
        own("Its managers' priority is [to win new accounts|to do more for existing customers|to"
            " lower its unit costs|to shorten its response times|to renew its range]."),
        own("Its results are sensitive to {headwind}."),
        heading=segment,
    )  # fmt: skip


def supplier_notice(registrant: Registrant, year: int) -> Notice:
    """Returns what came of a principal supplier's notice to quit in a year, if one gave any."""
    if registrant.listing.is_bank:
        return "none"
    outcomes: list[Notice] = ["stands", "withdrawn", "none", "none"]
    return registrant.rng("supplier", year).choice(outcomes)


def supply(report: Report) -> Blocks:
    standing, say = report.prose("business/sourcing"), report.anew
    if report.is_bank:
        return standing
    event, outcome = {
        "stands": (wordings.SUPPLIER_NOTICE, wordings.NOTICE_STANDS),
        "withdrawn": (wordings.SUPPLIER_NOTICE, wordings.NOTICE_WITHDRAWN),
        "none": (wordings.SUPPLIER_OTHER, wordings.SUPPLY_STEADY),
    }[supplier_notice(report.registrant, report.year)]
    # The review keeps the event and its outcome further apart than a snippet is long.
    news = paragraph(
        say.one_of(event, report.fact("supplier")),
        say.one_of(wordings.SUPPLIER_REVIEW),
        say.one_of(outcome, report.fact("supplier")),
        heading="Developments in the year",
    )
    return [*standing, news]


def people(report: Report) -> Blocks:
    registrant, say = report.registrant, report.anew
    count = registrant.employees(report.year)
    others = count * registrant.rng("not staff", report.year).integer(6, 19) // 1000 * 10
    staff = paragraph(
        say.one_of(wordings.STAFF, staff=Said(f"{count:,}", (report.fact("employees"),))),
        say.one_of(wordings.NOT_STAFF, others=f"{others:,}"),
        heading="People",
    )
    return [staff, *report.prose("business/people")]


def risks(report: Report) -> Blocks:
    registrant, passing = report.registrant, entries("risks/passing")
    absent = {entry.heading for entry in passing} - {*registrant.risks(report.year)}
    written = report.prose("risks/lead")
    # Every company has an order of its own, which it keeps from year to year.
    for entry in registrant.rng("risk order").shuffled([*entries("risks/standing"), *passing]):
        if entry.heading not in absent and (risk := report.standing(entry)):
            first, *rest = risk.sentences
            stated = Said(first.text, (report.fact("risk", entry.heading),))
            written.append(Paragraph([stated, *rest], entry.heading))
    return written
