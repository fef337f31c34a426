"""The items of an annual report in their order, with the text of the shorter ones."""

from collections.abc import Callable
from datetime import date
from functools import partial

from ....market import lines
from ...text import wordings
from ...text.documents import Blocks, Section, paragraph
from ...text.grammar import Said
from ..books import TITLES
from ..registrant import Registrant
from .business import business, people, risks, supply
from .commentary import market_risk, resources, results, trends
from .notes import notes
from .report import Report

Writer = Callable[[Report], Blocks]


def sections(registrant: Registrant, year: int, filed: date) -> list[Section]:
    report = Report(registrant, year, filed)

    def item(number: str, title: str, write: Writer) -> Section:
        return Section(number, f"Item {number}. {title}", partial(write, report))

    def inner(id: str, title: str, write: Writer) -> Section:
        return Section(id, title, partial(write, report), inner=True)

    none, not_applicable = _line("None."), _line("Not applicable.")
    proxy = _line("Our proxy statement for the next annual meeting will give this information.")
    return [
        item("1", "Business", business),
        inner("supply", "Suppliers", supply),
        inner("people", "Human Capital", people),
        item("1A", "Risk Factors", risks),
        item("1B", "Unresolved Staff Comments", none),
        item("1C", "Cybersecurity", _prose("items/cybersecurity")),
        item("2", "Properties", _properties),
        item("3", "Legal Proceedings", _prose("items/proceedings")),
        item("4", "Mine Safety Disclosures", not_applicable),
        item("5", "Market for Common Equity", _stock),
        item("6", "Reserved", _line("This item is reserved.")),
        item("7", "Management's Discussion and Analysis", results),
        inner("trends", "Trends and Uncertainties", trends),
        inner("resources", "Capital Resources", resources),
        inner("estimates", "Critical Estimates", _prose("discussion/estimates")),
        item("7A", "Market Risk", market_risk),
        item("8", "Financial Statements", _opinion),
        *(inner(id, title, partial(_statement, id)) for id, title in TITLES.items()),
        *notes(report),
        item("9", "Changes in and Disagreements with Accountants", _accountants),
        item("9A", "Controls and Procedures", _controls),
        item("9B", "Other Information", _prose("items/other-information")),
        item("9C", "Foreign Jurisdictions that Prevent Inspections", not_applicable),
        item("10", "Directors and Executive Officers", _officers),
        item("11", "Executive Compensation", proxy),
        item("12", "Security Ownership", proxy),
        item("13", "Related Transactions and Director Independence", proxy),
        item("14", "Principal Accountant Fees", proxy),
        item("15", "Exhibits", _prose("items/exhibits")),
        item("16", "Form 10-K Summary", none),
    ]


def _line(text: str) -> Writer:
    return lambda _: [paragraph(Said(text))]


def _prose(group: str) -> Writer:
    return lambda report: report.prose(group)


def _properties(report: Report) -> Blocks:
    sites = report.registrant.rng("sites").integer(6, 40) + (report.year - 2017) // 2
    return report.prose("items/properties", sites=sites)


def _stock(report: Report) -> Blocks:
    holders = report.registrant.rng("holders", report.year).integer(900, 9000)
    return report.prose("items/stock", holders=f"{holders:,}")


def _officers(report: Report) -> Blocks:
    return report.prose("items/officers", finance=report.registrant.finance_chief(report.filed))


def _opinion(report: Report) -> Blocks:
    say, auditor = report.say, report.registrant.auditor(report.year)
    opinion = paragraph(
        say("We have audited the statements of {name} for the year ended {end}."),
        say("In our opinion they present its position, results and cash flows fairly, in all"
            " material respects."),
        say("Signed, {auditor}, {filed}.", report.fact("auditor"), auditor=auditor),
        heading="Report of the independent auditor",
    )  # fmt: skip
    return [opinion, *report.prose("items/opinion")]


def _statement(id: lines.Section, report: Report) -> Blocks:
    years = range(2 if id == "balance" else 3)
    return [report.books.statement(id, [f"FY{report.year - back}" for back in years])]


def _accountants(report: Report) -> Blocks:
    registrant, year = report.registrant, report.year
    ways = wordings.AUDITOR_CHANGED if registrant.has("auditor", year) else wordings.AUDITOR_KEPT
    new = Said(registrant.auditor(year), (report.fact("auditor"),))
    return [paragraph(report.anew.one_of(ways, new=new, old=registrant.auditor(year - 1)))]


def _controls(report: Report) -> Blocks:
    error = report.registrant.company.misstatement
    restated = error and error.year == report.year and report.filed >= error.amended
    found = paragraph(
        report.say(
            "Our chief executive and chief financial officers [evaluated|assessed] our disclosure"
            " controls and our internal control over financial reporting as of {end}."
        ),
        report.anew.one_of(wordings.WEAKNESS if restated else wordings.EFFECTIVE),
    )
    return [found, *report.prose("items/controls")]
