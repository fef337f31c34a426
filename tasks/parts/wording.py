"""How a brief names a company or a line, and how an answer may spell a company."""

from ...engines import Rng
from ...engines.market.coverage import Coverage
from ...engines.market.generator.roster import Listing
from ...engines.market.lines import LINES


def named(company: Listing, rng: Rng) -> str:
    return rng.choice(
        (company.name, company.name, company.symbol, f"{company.name} ({company.symbol})")
    )


def label(line: str) -> str:
    """A line's name inside a sentence."""
    text = LINES[line].label.removesuffix(", net")
    return text if text[:3].isupper() else text[0].lower() + text[1:]


def spellings(covered: Coverage) -> dict[str, str]:
    ways = {one.symbol: (one.symbol, one.name, one.name.split()[0]) for one in covered.listings}
    return {way: symbol for symbol, written in ways.items() for way in written}
