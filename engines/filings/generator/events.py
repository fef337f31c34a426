"""Current reports on Form 8-K, other than those of results."""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from itertools import pairwise

from ...dates import ONE_DAY
from ...market.calendar import on_or_after
from ..text import wordings
from ..text.documents import Filing, Paragraph, Row, Section, Table, paragraph
from ..text.grammar import Said, millions
from .registrant import Registrant

ITEMS = {
    "1.01": "Entry into a material agreement",
    "1.05": "Material cybersecurity incident",
    "2.01": "Completion of a disposal of assets",
    "2.02": "Results of operations",
    "2.05": "Costs of exit activities",
    "4.01": "Change of accountant",
    "4.02": "Non-reliance on earlier statements",
    "5.02": "Departure or appointment of officers",
    "5.07": "Results of a shareholder vote",
    "8.01": "Other events",
}
SYSTEMS = ("payroll", "order management", "customer billing", "warehouse", "email")


def item(number: str, *sentences: Said, then: Table | None = None) -> Section:
    blocks: list[Paragraph | Table] = [paragraph(*sentences), *filter(None, [then])]
    return Section(number, f"Item {number}. {ITEMS[number]}", blocks)


def current_report(
    registrant: Registrant, number: str, day: date, write: Callable[[], Section], figure: int = 0
) -> Filing:
    return registrant.filing(
        form="8-K",
        filed=on_or_after(day),
        title=ITEMS[number],
        items=(number,),
        write=lambda: [write()],
        topic=number,
        figure=Decimal(figure),
    )


def appointments(registrant: Registrant) -> Iterator[Filing]:
    for leaving, coming in pairwise(registrant.appointments):
        say = registrant.voice.varied(coming.name, old=leaving.name, new=coming.name)
        section = item(
            "5.02",
            say("{old} has told the board of a decision to [retire|step down] as chief financial"
                " officer, and will serve until a successor takes office."),
            say("The board has appointed {new} to the post, effective {day}.",
                registrant.fact("finance-chief", coming.name), day=coming.effective),
            say("The change does not arise from any disagreement with the company."),
        )  # fmt: skip
        yield current_report(registrant, "5.02", coming.announced, lambda made=section: made)


def events(registrant: Registrant, year: int) -> Iterator[Filing]:
    rng, period = registrant.rng("events", year), f"FY{year}"
    began, ended = registrant.quarters[year - 1, 4].end, registrant.quarters[year, 4].end
    say = registrant.voice.varied(year, year=year, end=ended)

    def report(number: str, day: date, *sentences: Callable[[], Said]) -> Filing:
        return current_report(
            registrant, number, day, lambda: item(number, *(s() for s in sentences))
        )

    met = began + ONE_DAY * rng.integer(125, 160)
    yield current_report(registrant, "5.07", met, lambda: _meeting(registrant, year))
    struck, system = began + ONE_DAY * rng.integer(10, 355), rng.choice(SYSTEMS)
    if rng.chance(16):
        yield report(
            "1.05",
            struck,
            lambda: say("We [have found|detected] that an intruder gained access to our {system}"
                        " system.", registrant.fact(period, "intrusion"), system=system),
            lambda: say("We took it offline, and have told law enforcement."),
            lambda: say("We do not yet know what the incident will cost."),
        )  # fmt: skip
    if registrant.has("auditor", year):
        yield current_report(
            registrant, "4.01", began + ONE_DAY * rng.integer(170, 260),
            lambda: _new_auditor(registrant, year),
        )  # fmt: skip
    if registrant.has("gain", year):
        sale = registrant.quarters[year, 3]
        price = millions(sale.cents["disposals"] // 100)
        yield report(
            "2.01",
            sale.end - ONE_DAY * rng.integer(10, 60),
            lambda: say.one_of(wordings.SITE_SOLD, price=price),
            lambda: say("We will account for it in the third quarter of fiscal {year}."),
            lambda: say("We will use the proceeds for general corporate purposes."),
        )
    if registrant.has("covenant", year):
        yield report(
            "1.01",
            registrant.report_filed(year, 4) - ONE_DAY * 6,
            lambda: say("We have signed an amendment to our credit agreement."),
            lambda: say.one_of(wordings.WAIVED),
        )
    if (error := registrant.company.misstatement) and error.year == year:
        yield report(
            "4.02",
            error.disclosed,
            lambda: say.one_of(wordings.WITHDRAWN, registrant.fact(period, "withdrawn")),
            lambda: say("Our first estimate is that revenue was overstated by about {guess}, but"
                        " the review is not finished.", guess=millions(error.cents * 6 // 1000)),
            lambda: say("We will restate them in an amendment to our annual report."),
        )  # fmt: skip


def _new_auditor(registrant: Registrant, year: int) -> Section:
    say = registrant.voice.varied(
        year, old=registrant.auditor(year - 1), new=registrant.auditor(year), year=year
    )
    return item(
        "4.01",
        say.one_of(wordings.AUDITOR_LEFT),
        say("It had disagreed with management over [when to recognize certain revenue|the value of"
            " slow-moving assets], and the matter was not resolved."),
        say.one_of(wordings.AUDITOR_ENGAGED, registrant.fact(f"FY{year}", "auditor")),
    )  # fmt: skip


def pay_vote(registrant: Registrant, year: int) -> dict[str, int]:
    return _tally(registrant, year, "pay", least=52)


def _tally(registrant: Registrant, year: int, matter: str, least: int) -> dict[str, int]:
    rng, shares = registrant.rng("vote", year, matter), registrant.quarters[year, 1].shares
    voted = shares * registrant.rng("turnout", year).integer(700, 840) // 1000
    abstained = voted * rng.integer(15, 60) // 1000
    approving = (voted - abstained) * rng.integer(least * 10, 985) // 1000
    return {"for": approving, "against": voted - abstained - approving, "abstained": abstained}


def _meeting(registrant: Registrant, year: int) -> Section:
    matters = {f"d{n}": f"Election of {name}" for n, name in enumerate(registrant.directors, 1)}
    tallies = {id: _tally(registrant, year, id, least=85) for id in (*matters, "audit")}
    matters |= {"audit": "Ratification of the auditor", "pay": "Advisory vote on executive pay"}
    tallies["pay"] = pay_vote(registrant, year)
    rows = [
        Row(id, matter, [
            Said(f"{votes:,}", (registrant.fact(f"FY{year}", "vote", id, way),))
            for way, votes in tallies[id].items()
        ])
        for id, matter in matters.items()
    ]  # fmt: skip
    columns = {way: way.title() for way in tallies["pay"]}
    held = registrant.voice(
        "We have held our annual meeting, at which shareholders voted as follows."
    )
    return item("5.07", held, then=Table("votes", "In shares.", columns, rows))
