"""The note on leases and lawsuits, and what the last note says of them."""

from decimal import Decimal

from ....dates import ONE_DAY
from ....market.calendar import on_or_after
from ....market.figures import rounded
from ...text import wordings
from ...text.documents import Blocks, Paragraph, Row, Table, paragraph
from ...text.grammar import millions
from ..books import FIRST
from .report import Report, cell

LEASE_YEARS = 3


def first_possible_loss(report: Report) -> Decimal:
    """The possible loss as the note on lawsuits gives it, which the last note may correct."""
    possible = report.registrant.possible_loss(report.year)
    if report.telling("possible-loss") != "corrected":
        return possible
    rng = report.registrant.rng("first loss", report.year)
    return rounded(possible * rng.choice((rng.integer(55, 85), rng.integer(120, 160))) / 100, -5)


def commitments(report: Report) -> Blocks:
    return [*_leases(report), _lawsuits(report), *report.prose("notes/guarantees")]


def _leases(report: Report) -> Blocks:
    registrant, say, telling = report.registrant, report.anew, report.telling("leases")
    owed, fact = registrant.leases(report.year), report.fact("leases")
    rng = registrant.rng("rents", report.year)
    rent = rounded(owed * rng.integer(17, 23) / 100, -5)
    if telling == "corrected":
        owed, fact = owed * rng.integer(70, 88) / 100, fact + FIRST
    stated = say.one_of(wordings.LEASES, amount=millions(owed, fact))
    text = paragraph(
        report.say("We rent offices and [equipment|vehicles|storage] under operating leases."),
        say.one_of(wordings.LEASES_TABLE) if telling == "table" else stated,
        say("[Lease cost for the year was|Rent charged to this year's income was] {rent}.",
            rent=millions(rent)),
        report.say("These commitments are not counted in debt."),
        report.see_last_note(),
        heading="Leases",
    )  # fmt: skip
    if telling != "table":
        return [text]
    due = [rounded(rent * (96 - 13 * n) / 100, -5) for n in range(LEASE_YEARS)]
    rows = [Row(f"y{n}", f"Fiscal {report.year + n}", [cell(x)]) for n, x in enumerate(due, 1)]
    rows.append(Row("rest", "Later years", [cell(owed - sum(due))]))
    rows.append(Row("all", "Total", [cell(owed, fact)], True))
    return [text, Table("rents", "In millions of dollars.", {"due": "Payments"}, rows)]


def _accrued(report: Report) -> Decimal:
    share = report.registrant.rng("accrued", report.year).integer(20, 70)
    return report.registrant.possible_loss(report.year) * share / 100


def _lawsuits(report: Report) -> Paragraph:
    fact = report.fact("possible-loss") + FIRST * (report.telling("possible-loss") == "corrected")
    return paragraph(
        report.say(
            "We are a defendant in [several|a number of] suits [over contracts and"
            " employment|brought by customers and former employees]."
        ),
        report.anew.one_of(wordings.ACCRUED, accrued=millions(_accrued(report))),
        report.anew.one_of(
            wordings.POSSIBLE_LOSS, amount=millions(first_possible_loss(report), fact)
        ),
        report.say("We [intend|mean] to defend ourselves, and cannot say when the suits will end."),
        report.see_last_note(),
        heading="Litigation",
    )


def later_on_leases(report: Report) -> Paragraph:
    say = report.anew.varied(note=report.notes["commitments"])
    owed = report.registrant.leases(report.year)
    if report.telling("leases") == "corrected":
        amount = millions(owed, report.fact("leases"))
        return paragraph(say.one_of(wordings.LEASES_REVISED, amount=amount))
    share = report.registrant.rng("new rent", report.year).integer(10, 40)
    return paragraph(say.one_of(wordings.LEASES_STAND, other=millions(owed * share / 1000)))


def later_on_lawsuits(report: Report) -> Paragraph:
    rng = report.registrant.rng("ruling", report.year)
    day = on_or_after(report.end + ONE_DAY * rng.integer(12, 28))
    say = report.anew.varied(note=report.notes["commitments"], day=day)
    possible = report.registrant.possible_loss(report.year)
    if report.telling("possible-loss") != "corrected":
        other = millions(_accrued(report) * rng.integer(25, 70) / 100)
        return paragraph(say.one_of(wordings.LOSS_STANDS, other=other))
    change = possible - first_possible_loss(report)
    moved = wordings.LOSS_RAISED if change > 0 else wordings.LOSS_LOWERED
    ways = moved if rng.chance(60) else wordings.LOSS_REPLACED
    figures = {"amount": millions(possible), "change": millions(change)}
    return paragraph(say.one_of(ways, report.fact("possible-loss"), **figures))
