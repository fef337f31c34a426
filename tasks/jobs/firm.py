"""The books of a small property firm, and the invented names of those it deals with."""

from datetime import datetime
from itertools import chain, cycle, islice, permutations

from ...engines import Money, Rng, World
from ...engines.dates import business_day
from ...engines.household.goals import open_account
from ...engines.household.records import INCOME, Category, Household, built_in_categories, new_id
from ...engines.ledger import AccountKind, Ledger
from ...engines.office.filing import domain_of
from ...engines.office.records import Office

FIRM = "Larkspur Property"
_STEMS = (
    "Alden", "Ashby", "Barlow", "Birchall", "Bracken", "Calder", "Carrow", "Colby", "Danby",
    "Delmar", "Eastvale", "Elwood", "Fenwick", "Foxley", "Garnet", "Glenby", "Hadley", "Holt",
    "Inwood", "Jarrow", "Kelso", "Kestrel", "Langley", "Lowell", "Marlow", "Merrin", "Newlyn",
    "Norcott", "Oakley", "Orwin", "Penrose", "Prior", "Quill", "Radley", "Rowan", "Selby",
    "Stroud", "Thorne", "Tilden", "Upton", "Vance", "Verity", "Walden", "Wexley", "Yardley",
    "Zeller", "Amery",
)  # fmt: skip
TRADES = (
    "Roofing", "Plumbing", "Electric", "Gardens", "Cleaning", "Masonry", "Glass", "Heating",
    "Painters", "Flooring", "Security", "Lifts",
)  # fmt: skip
BUILDINGS = ("Court", "House", "Lofts", "Place", "Tower")


def names(rng: Rng, count: int, endings: tuple[str, ...]) -> list[str]:
    """Draws different names. Once each stem has had each ending, the stems are double."""
    stems, drawn = rng.shuffled(_STEMS), rng.shuffled(endings)
    doubles = (f"{first}-{second}" for first, second in permutations(stems, 2))
    pairs = zip(chain(stems * len(drawn), doubles), cycle(drawn))
    return [" ".join(pair) for pair in islice(pairs, count)]


def clear_books(world: World, employer: str = FIRM) -> None:
    """Empties the ledger, the budget and the office, so that only the job moves money."""
    old, bank = world.household, world.ledger.accounts["checking"].bank
    world.now = datetime.combine(business_day(world.today), world.now.time())
    world.ledger = Ledger()
    world.household = Household(old.name, "checking", old.since, built_in_categories())
    open_account(world, "checking", "Operating", "checking", bank)
    open_account(world, "savings", "Reserve", "savings", bank)
    open_account(world, "card", "Company Card", "card", bank)
    clear_office(world, employer)


def clear_office(world: World, employer: str) -> None:
    mailbox = world.household.name.lower().replace(" ", ".")
    world.apps["office"] = Office(f"{mailbox}@{domain_of(employer)}")


def add_account(world: World, name: str, kind: AccountKind = "checking") -> str:
    bank = world.ledger.accounts["checking"].bank
    return open_account(world, new_id(name, world.ledger.accounts), name, kind, bank)


def add_category(world: World, name: str, group: str = "Operations") -> str:
    id = new_id(name, world.household.categories)
    world.household.categories[id] = Category(id, name, group)
    return id


def fund(world: World, account: str, amount: Money) -> None:
    payee = world.household.payee_named("Starting Balance").id
    on = world.household.since.first
    world.ledger.post(on, account, amount, payee=payee, category=INCOME, kind="opening")
