"""The list of a universe's companies."""

from dataclasses import dataclass

from ...rng import Rng, unused
from .sectors import BANKING, BEGINNINGS, ENDINGS, SECTORS, Sector


@dataclass(frozen=True)
class Listing:
    symbol: str
    name: str
    sector: Sector
    year_end: int
    """The month in which its fiscal year ends. The year is named for that month's year."""

    @property
    def is_bank(self) -> bool:
        return self.sector.name == BANKING


def draw_roster(universe: int) -> list[Listing]:
    rng, listings = Rng("roster", universe), dict[str, Listing]()
    beginnings = iter(rng.shuffled(BEGINNINGS))
    for sector in SECTORS:
        year_ends = rng.shuffled(sector.year_ends * sector.companies)
        # One company in each sector keeps its least usual year, so every universe has some.
        year_ends[0] = min(sector.year_ends)
        for ending, year_end in zip(rng.shuffled(sector.endings), year_ends, strict=False):
            word = next(beginnings) + rng.choice(ENDINGS)
            # Vowels are dropped, so that no symbol reads as a word in an answer.
            letters = word[0] + "".join(c for c in word[1:] if c not in "aeiouy")
            symbol = (letters + "XQ")[:4].upper()
            if symbol in listings:
                symbol = unused(lambda stem=symbol[:3]: stem + rng.choice("QXZJ"), listings)
            listings[symbol] = Listing(symbol, f"{word} {ending}", sector, year_end)
    return sorted(listings.values(), key=lambda listing: listing.symbol)
