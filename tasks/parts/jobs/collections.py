"""The reference policy of collections, which fits the past offers by least squares."""

from collections.abc import Sequence

import numpy as np

from ....engines import ForwardMail, Money, SendMail, dollars
from ...jobs import Desk, Letter
from ...solving import money, percent

GUIDE, PAST = "Collections guide", "Past offers"
AGENCY = 45
"""The percentage of a balance that the agency pays for it."""
LETTER, FINE = dollars(150), dollars(400)
LONGEST_DELAY = 20
"""In pages."""
TRAITS = {
    "Trade": ("Dental", "Cafe", "Legal", "Studio", "Books", "Motors"),
    "Overdue": ("3 months", "6 months", "9 months", "1 year"),
    "Last word": ("Promised", "Silent", "Disputed", "Sorry"),
    "Lease": ("Current", "Ended", "Evicted"),
}
_KEYS = [name.split()[-1].lower() for name in TRAITS]
Traits = Sequence[str]


def predict(past: Sequence[tuple[Traits, float]], cases: Sequence[Traits]) -> list[int]:
    """Returns each case's offer in tenths of a percent, by least squares on the past ones."""
    values = [value for trait in TRAITS.values() for value in trait]
    known, asked = (
        np.array([[value in row for value in values] for row in rows], float)
        for rows in ([traits for traits, _ in past], cases)
    )
    effects = np.linalg.lstsq(known, np.array([offer for _, offer in past]))[0]
    return [round(float(offer) * 10 + 0.0001) for offer in asked @ effects]


def _to_write_to(desk: Desk, debts: dict[str, dict[str, str]]) -> list[str]:
    past = [([row[k] for k in _KEYS], float(percent(row["offer"]))) for row in desk.table(PAST)]
    offers = predict(past, [[row[k] for k in _KEYS] for row in debts.values()])
    gains = {
        name: money(row["balance"]).times(offer - AGENCY * 10, over=1000) - LETTER
        for (name, row), offer in zip(debts.items(), offers, strict=True)
    }
    if desk.rule == "plan":
        return sorted((name for name in debts if gains[name] > 0), key=lambda name: -gains[name])
    return sorted(
        debts, key=lambda name: -money(debts[name]["balance"]) * (desk.rule == "largest first")
    )


def collect(desk: Desk) -> None:
    debts = {row["debtor"]: row for row in desk.table(GUIDE)}
    waiting, out = _to_write_to(desk, debts), 0
    pages = desk.register("Some may have paid already.")
    barred = {row.payee for page in pages for row in page.transactions if desk.heeds("paid")}
    for note, _ in desk.news(lambda row: row.subject.startswith("Notice")):
        barred |= {*note.value} if desk.heeds("counsel") else set()
    for name in (name for name in waiting if name not in barred):
        if desk.pages_left() < max(4 * out + 8, LONGEST_DELAY + 12):
            break  # The rest of the time is for the offers.
        mail = SendMail(to=name, subject=f"Account of {name}", body="What will you pay to settle?")
        out += desk.send(mail, "By the past offers, this one is worth a letter.")
    while True:
        for row in (row for row in desk.inbox() if row.name in debts):
            _answer(desk, desk.read(row)[0], money(debts[row.name]["balance"]))
        desk.wait()


def _answer(desk: Desk, offer: Letter, balance: Money) -> None:
    is_good = offer.note.value > balance.times(AGENCY, over=100)
    if is_good and not (offer.note.kind == "instalments" and desk.heeds("instalments")):
        desk.send(ForwardMail(message=offer.message.id, to=CASHIER), "This beats the agency.")


CASHIER = "Cashier"
