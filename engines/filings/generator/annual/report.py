"""One annual report as it is being written: its figures, its voice and its standing text."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Literal

from ....market.figures import printed
from ....market.lines import LINES
from ...text.boilerplate import Entry, entries, patterns
from ...text.documents import Paragraph
from ...text.grammar import Said, Slot, parsed
from ..books import Books
from ..registrant import Registrant

Telling = Literal["prose", "table", "corrected"]
"""How a fact is stated: in a sentence, only in a table, or wrongly until the last note."""
_ODDS = {
    "customer": (35, 0),
    "receivables": (35, 0),
    "gain": (40, 0),
    "leverage": (30, 30),
    "leases": (30, 25),
    "possible-loss": (0, 45),
}
"""For each fact, the percent of reports that give it in a table, and that correct it."""
NOTES = {
    "policies": "Accounting Policies",
    "segments": "Segments",
    "customers": "Receivables and Concentrations",
    "other-income": "Other Income",
    "debt": "Debt",
    "commitments": "Commitments and Contingencies",
    "taxes": "Income Taxes",
    "equity": "Shareholders' Equity",
    "quarters": "Quarterly Results",
    "property": "Property and Goodwill",
    "fair-value": "Fair Value",
    "benefits": "Employee Benefits",
    "related": "Related Parties",
    "later": "Later Events and Revisions",
}
_NOT_OF_BANKS = ("customers", "other-income")


class Report:
    def __init__(self, registrant: Registrant, year: int, filed: date) -> None:
        self.registrant, self.year, self.filed = registrant, year, filed
        self.period, self.is_bank = f"FY{year}", registrant.listing.is_bank
        self.books, self.end = Books(registrant, filed), registrant.quarters[year, 4].end
        self.figures = self.books.figures(self.period)
        self.say = registrant.voice.varied(year=year, end=self.end, filed=filed)
        """The voice of what is worded alike each year."""
        self.anew = self.say.varied(year)
        """The voice of what is worded anew each year."""
        kept = [id for id in NOTES if not (self.is_bank and id in _NOT_OF_BANKS)]
        self.notes = {id: number for number, id in enumerate(kept, 1)}
        """The number of each note that it has."""

    def fact(self, *names: object) -> str:
        return self.registrant.fact(self.period, *names)

    def telling(self, fact: str) -> Telling:
        """Returns how it states a fact. That never depends on whether the year has a finding."""
        draw = self.registrant.rng("telling", fact, self.year).integer(0, 99)
        table, corrected = _ODDS[fact]
        return "table" if draw < table else "corrected" if draw < table + corrected else "prose"

    def see_last_note(self) -> Said:
        """The pointer that ends each passage that could be corrected, whether or not it is."""
        return self.say(
            "[See also|This should be read with|For later developments, see] Note {note}.",
            note=self.notes["later"],
        )

    def prose(self, group: str, **slots: Slot) -> list[Paragraph]:
        """Returns the standing paragraphs of a group that apply to the company."""
        made = (self.standing(entry, **slots) for entry in entries(group))
        return [one for one in made if one]

    def standing(self, entry: Entry, **slots: Slot) -> Paragraph | None:
        """Words a standing paragraph. A slot named for a statement's line gets its figure."""
        if entry.trait not in self._traits:
            return None
        worded, voice = self.registrant.boilerplate, self.registrant.voice
        if entry not in worded:
            skips = entry.trait == "optional" and self.registrant.rng(entry.heading).chance(40)
            lasting = [voice(p) if voice.can_fill(p) else p for p in patterns(entry)]
            worded[entry] = None if skips else lasting
        if not (sentences := worded[entry]):
            return None
        said = [one if isinstance(one, Said) else self._filled(one, slots) for one in sentences]
        return Paragraph(said, entry.heading)

    def _filled(self, pattern: str, slots: dict[str, Slot]) -> Said:
        lines = {x: self.books.said(self.period, x) for x in parsed(pattern)[1] if x in LINES}
        return self.say(pattern, **lines | slots)

    @cached_property
    def _traits(self) -> set[str]:
        traits = {"", "optional", self.registrant.listing.sector.name}
        traits.add("bank" if self.is_bank else "nonbank")
        traits.add("paying" if self.figures["dividends_paid"] else "retaining")
        return traits | ({"researching"} if "research" in self.figures else set())


def cell(dollars: Decimal, *facts: str) -> Said:
    """A table's figure, in millions."""
    return Said(printed(dollars, "usd"), facts)
