"""Every filing and story that a universe will ever see, listed on first use and written later."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from ...market.generator.universe import universe
from ...rng import Rng
from ..text.documents import NEWS, Filing
from .annual.filings import annual_reports
from .events import appointments, events
from .insiders import insider_forms
from .namesakes import Namesake
from .news import news
from .quarterly import quarterly_reports
from .registrant import Registrant
from .splits import DECLARED, SPLIT, split_reports

NAMESAKES = 12


class Archive:
    def __init__(self, seed: int) -> None:
        rng, companies = Rng("archive", seed), universe(seed).companies
        # Above any number that the SEC has given out.
        ciks = iter(rng.shuffled([9_000_000 + 7919 * n + seed % 7919 for n in range(100)]))
        self.listed = {s: Registrant(seed, one, next(ciks)) for s, one in companies.items()}
        twins = rng.sample(list(self.listed.values()), NAMESAKES)
        everyone = [*self.listed.values(), *(Namesake(twin, next(ciks)) for twin in twins)]
        self.filers = {one.cik: one for one in sorted(everyone, key=lambda one: one.name)}
        self.consulted = False
        self._filed: dict[int, dict[str, Filing]] = {}

    def of(self, cik: int) -> dict[str, Filing]:
        """Returns a filer's filings by id, oldest first."""
        if cik not in self._filed:
            filer = self.filers[cik]
            made = filer.filings() if isinstance(filer, Namesake) else _filings(filer)
            self._filed[cik] = _numbered(made)
        return self._filed[cik]

    @cached_property
    def everything(self) -> list[Filing]:
        """Every filer's filings, oldest first."""
        filings = [filing for cik in self.filers for filing in self.of(cik).values()]
        return sorted(filings, key=lambda filing: filing.filed)


def _filings(registrant: Registrant) -> Iterator[Filing]:
    yield from appointments(registrant)
    for year in registrant.fiscal_years:
        for write in (quarterly_reports, annual_reports, events, insider_forms, news):
            yield from write(registrant, year)
    yield from split_reports(registrant)


def _numbered(filings: Iterable[Filing]) -> dict[str, Filing]:
    counts, numbered = Counter[tuple[int, str]](), dict[str, Filing]()
    for filing in sorted(filings, key=lambda filing: filing.filed):
        # Splits are numbered apart, so that they move no other number: stored citations hold those.
        prefix = "N" if filing.form == NEWS else "9" if filing.topic in (DECLARED, SPLIT) else ""
        year = filing.filed.year
        counts[year, prefix] += 1
        id = f"{filing.cik:010}-{year % 100}-{prefix}{counts[year, prefix]:0{6 - len(prefix)}}"
        numbered[id] = replace(filing, id=id)
    return numbered


archive = lru_cache(maxsize=8)(Archive)
