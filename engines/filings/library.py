"""The filings that one world can see. Nothing later than its clock is returned."""

from bisect import bisect_right, insort
from functools import lru_cache

from ..refusals import Refusal
from ..world import World
from .generator.archive import archive
from .generator.namesakes import Namesake
from .generator.news import story
from .generator.registrant import Registrant
from .records import Bulletin
from .text.documents import NEWS, Document, Filing, Passage, document
from .text.grammar import Said


def bulletin_fact(id: str) -> str:
    return f"bulletin:{id}"


class Library:
    def __init__(self, world: World) -> None:
        self._world, self.archive = world, archive(world.brokerage.universe)
        if not self.archive.consulted:  # Else they would keep alive the archive that it displaced.
            self.archive.consulted = True
            document.cache_clear()
            _as_filing.cache_clear()

    def filer(self, company: str) -> Registrant | Namesake:
        """Returns the company with this symbol or CIK."""
        key = company.strip().upper()
        found = self.archive.filers.get(int(key)) if _is_cik(key) else self.archive.listed.get(key)
        if not found:
            raise Refusal(f"No company has the symbol or CIK {key[:40]!r}.", field="company")
        return found

    def filings(self, company: str | None = None) -> list[Filing]:
        """Filings and news, newest first."""
        cik = self.filer(company).cik if company else None
        every = list(self.archive.of(cik).values()) if cik else self.archive.everything
        out = every[: bisect_right(every, self._world.today, key=lambda filing: filing.filed)]
        for bulletin in self._bulletins():
            if cik in (None, bulletin.cik):
                insort(out, bulletin, key=lambda filing: filing.filed)
        return out[::-1]

    def document(self, id: str) -> Document:
        if filing := self._filing(id.strip()):
            return document(filing)
        raise Refusal(f"There is no filing {id[:40]!r}.", field="filing")

    def passage(self, id: str) -> Passage | None:
        filing = self._filing(id.partition("/")[0])
        return document(filing).passage(id) if filing else None

    def _filing(self, id: str) -> Filing | None:
        cik = id.partition("-")[0]
        if not (_is_cik(cik) and int(cik) in self.archive.filers):
            return next((one for one in self._bulletins() if one.id == id), None)
        filing = self.archive.of(int(cik)).get(id)
        return filing if filing and filing.filed <= self._world.today else None

    def _bulletins(self) -> list[Filing]:
        out = [(id, b) for id, b in self._world.desk.bulletins.items() if b.at <= self._world.now]
        return [
            _as_filing(id, bulletin, self.archive.listed[bulletin.symbol])
            for id, bulletin in sorted(out, key=lambda pair: pair[1].at)
        ]


def _is_cik(text: str) -> bool:
    return text.isdecimal() and len(text) <= 10


@lru_cache(maxsize=256)
def _as_filing(id: str, bulletin: Bulletin, registrant: Registrant) -> Filing:
    return registrant.filing(
        id=id,
        form=NEWS,
        filed=bulletin.at.date(),
        at=bulletin.at.time(),
        source=bulletin.source,
        title=bulletin.headline,
        write=lambda: story(Said(bulletin.text, (bulletin_fact(id),))),
    )
