"""Fills an office with contacts and recent mail, and sends each month's statements."""

from dataclasses import replace
from datetime import date

from ..dates import ONE_DAY, Month
from ..household.simulation.catalog import FIRST_NAMES, LAST_NAMES
from ..ledger import Entry
from ..rng import Rng
from ..world import World
from .filing import add_contact, deliver, file
from .ledger_documents import BROKER, confirmation, pay_slip, priced, receipt, statement
from .records import Contact, Office

MONTHS_OF_STATEMENTS = 3
_PEOPLE = {
    "Accountant": ("Ledgerwood Partners", "Tallis Tax", "Marrow and Finch"),
    "Manager": ("Northgate Works", "Corvid Labs", "Halden Group"),
    "Insurance agent": ("Sheltermark", "Oakum Mutual"),
    "Cousin": ("Postbox", "Lettermail"),
    "Neighbor": ("Postbox", "Lettermail"),
}
_CHATTER = (
    ("Neighbor", "Ladder", "I still have your ladder. Shall I bring it over on the weekend?"),
    (
        "Neighbor",
        "Street party",
        "We are closing the street again this year. Can you bring chairs?",
    ),
    ("Insurance agent", "Your annual review", "Your cover is unchanged. Call if you have moved."),
    ("Cousin", "Photos", "The photos came out well. I will bring prints when I next visit."),
    ("Manager", "Team lunch", "Lunch has moved to the place by the river. No need to reply."),
    ("Accountant", "Office hours", "We now close early on Fridays. Mail is read as usual."),
)
_GOODS = ("Desk lamp", "Phone case", "Rain jacket", "Notebook set", "Water bottle", "Headphones")


def generate(world: World, rng: Rng) -> None:
    office, owner = world.state(Office), world.household.name
    office.address = f"{owner.lower().replace(' ', '.')}@postbox.example"
    firsts, lasts = (
        rng.shuffled([name for name in pool if name not in owner])
        for pool in (FIRST_NAMES, LAST_NAMES)
    )
    for (role, firms), first, last in zip(_PEOPLE.items(), firsts, lasts, strict=False):
        add_contact(world, f"{first} {last}", role, rng.choice(firms))
    for role, subject, text in rng.sample(_CHATTER, 4):
        sender, on = office.contact(role), world.today - ONE_DAY * rng.integer(1, 20)
        deliver(world, sender, on, subject, letter(world, sender, text))
    for back in range(MONTHS_OF_STATEMENTS, 0, -1):
        if (month := world.month.plus(-back)) >= world.household.since:
            _send_statements(world, month)
    since = world.month.plus(-1).first
    for deposit in paydays(world, since):
        _send_pay_slip(world, deposit)
    _send_receipts(world, rng, since)
    _send_confirmations(world)


def begin_day(world: World) -> None:
    if world.today.day == 1:
        _send_statements(world, world.month.plus(-1))
    for deposit in paydays(world, world.today):
        _send_pay_slip(world, deposit)


def letter(world: World, sender: Contact, text: str) -> str:
    """Returns a text with its greeting and its signature."""
    return f"Hello {world.household.name.split()[0]},\n\n{text}\n\n{sender.name}"


def paydays(world: World, since: date) -> list[Entry]:
    employers = {income.payee for income in world.household.incomes.values()}
    entries = world.ledger.entries.values()
    return [e for e in entries if e.date >= since and e.payee in employers and e.kind == "bank"]


def _send_statements(world: World, month: Month) -> None:
    accounts = [world.ledger.accounts[id] for id in ("checking", "savings", "card")]
    bank = add_contact(world, accounts[0].bank, "Bank", accounts[0].bank, "statements")
    files = [file(world, statement(world, account, month)) for account in accounts]
    body = letter(world, bank, f"Your statements for {month.name} are attached.")
    deliver(world, bank, month.plus(1).first, f"Statements for {month.name}", body, files)


def _send_pay_slip(world: World, deposit: Entry) -> None:
    slip = file(world, pay_slip(world, deposit))
    sender = add_contact(world, slip.issuer, "Payroll", slip.issuer, "payroll")
    body = letter(world, sender, "Your pay has been sent to your bank. The slip is attached.")
    deliver(world, sender, deposit.date, "Your pay slip", body, [slip])


def _send_receipts(world: World, rng: Rng, since: date) -> None:
    bought = [
        entry
        for entry in world.ledger.entries.values()
        if entry.date >= since and entry.kind == "bank" and entry.amount < 0
        if entry.parts[0].category == "shopping"
    ]
    for entry, scanned in zip(rng.sample(bought, 2), (False, True), strict=False):
        items = priced(rng, rng.sample(_GOODS, rng.integer(1, 3)), -entry.amount)
        made = file(world, replace(receipt(world, entry, items), scanned=scanned))
        shop = add_contact(world, made.issuer, "Shop", made.issuer, "orders")
        body = letter(world, shop, "Thank you for your purchase. Your receipt is attached.")
        deliver(world, shop, entry.date, f"Your receipt from {shop.name}", body, [made])


def _send_confirmations(world: World) -> None:
    trades = [one for one in world.brokerage.activity.values() if one.kind in ("buy", "sell")]
    for trade in trades[-3:]:
        broker = add_contact(world, BROKER, "Broker", BROKER, "confirmations")
        made = file(world, confirmation(world, trade))
        body = letter(world, broker, f"We have traded {trade.symbol} for you, as attached.")
        deliver(world, broker, trade.date, f"Trade confirmation {trade.id}", body, [made])
