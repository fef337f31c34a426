"""The note on other income, which is where a one-off gain is told."""

from decimal import Decimal

from ....market.generator.fundamentals import TAX_RATE
from ...text import wordings
from ...text.documents import Blocks, Row, Table, paragraph
from ...text.grammar import millions
from .report import Report, cell

_TAXED = Decimal(str(TAX_RATE))


def other_income(report: Report) -> Blocks:
    books, say, period = report.books, report.anew, report.period
    if report.telling("gain") == "table":
        return [paragraph(say.one_of(wordings.GAIN_TABLE)), _components(report)]
    total = say("Other income for the year was {sum}.", sum=books.said(period, "other_income"))
    if not (gain := -report.figures["disposal_gain"]):
        interest = say("[It consists of|The whole of it is] interest on our cash.")
        return [paragraph(total, say.one_of(wordings.NO_GAIN), interest)]
    return [
        paragraph(
            total,
            say.one_of(wordings.GAIN, gain=books.said(period, "disposal_gain")),
            say.one_of(wordings.GAIN_TAX, tax=millions(gain * _TAXED, report.fact("gain"))),
            say(
                "[The rest of the line is|Other income otherwise consists of] interest on our cash."
            ),
        )
    ]


def _components(report: Report) -> Table:
    books, periods = report.books, report.books.reported(report.period, f"FY{report.year - 1}")
    gains = {one: -books.figures(one)["disposal_gain"] for one in periods}
    interest = [cell(books.figures(one)["other_income"] - gains[one]) for one in periods]
    gained = [cell(gains[one], books.fact(one, "disposal_gain")) for one in periods]
    taxed = [cell(gains[one] * _TAXED, report.registrant.fact(one, "gain")) for one in periods]
    whole = books.table("other", periods, ["other_income"])
    rows = [
        Row("interest", "Interest on cash", interest),
        Row("gain", report.anew.pick(wordings.GAIN_LABELS), gained),
        *(row._replace(total=True) for row in whole.rows),
        Row("taxed", "Memo: income tax on the items other than interest", taxed),
    ]
    return whole._replace(caption="In millions of dollars, before tax.", rows=rows)
