"""The reference policy of cash application, which finds each payment's invoices by their sum."""

from collections.abc import Sequence
from itertools import accumulate

from ....engines import ClearTransactions, ListTransactions, dollars
from ....engines.household.register import TransactionRow
from ...jobs import Desk
from ...solving import money

GUIDE = "Cash application guide"
WIRE_FEE, BREACH = dollars(25), dollars(200)


def subsets_with_sum(amounts: Sequence[int], wanted: int) -> list[list[int]]:
    """Returns each set of places whose amounts add up to a sum, by meeting in the middle."""

    def sums(places: range) -> list[tuple[int, list[int]]]:
        found = [(0, list[int]())]
        for place in places:
            found += [(reached + amounts[place], [*taken, place]) for reached, taken in found]
        return found

    half, firsts = len(amounts) // 2, dict[int, list[list[int]]]()
    for reached, taken in sums(range(half)):
        firsts.setdefault(reached, []).append(taken)
    seconds = sums(range(half, len(amounts)))
    return [
        [*one, *taken] for reached, taken in seconds for one in firsts.get(wanted - reached, ())
    ]


def _match(desk: Desk, payment: dict[str, str], rows: list[TransactionRow]) -> list[TransactionRow]:
    paid = money(payment["received"])
    if payment["by"] == "Wire" and desk.heeds("wire_fee"):
        paid += WIRE_FEE
    if any(row.amount < 0 for row in rows) and not desk.heeds("credit_note"):
        rows = [row for row in rows if row.amount > 0]
    if desk.rule == "plan":
        found = subsets_with_sum([int(row.amount) for row in rows], paid)
        return [rows[place] for place in found[0]] if found else []
    rows.sort(key=lambda row: -row.amount if desk.rule == "largest first" else row.date.toordinal())
    reached = accumulate(row.amount for row in rows)
    return [row for row, so_far in zip(rows, reached, strict=True) if so_far <= paid]


def apply_the_cash(desk: Desk) -> None:
    payments = desk.table(GUIDE)
    returned = {
        note.about
        for note, _ in desk.news(lambda row: row.subject.startswith("Returned"))
        if desk.heeds("returned")
    }
    pages = desk.register("These are the open invoices.")
    invoices = [row for page in pages for row in page.transactions]
    settled = {
        row.id
        for payment in payments
        if payment["customer"] not in returned
        for row in _match(
            desk, payment, [one for one in invoices if one.payee == payment["customer"]]
        )
    }
    for page in pages:
        rows = [row for row in page.transactions if row.id in settled]
        if rows and pages[1:]:
            desk.look(ListTransactions(account="checking", page=page.page))
        for _ in range(2):  # Its review may rule some out.
            ids = [row.id for row in rows if row.payee not in desk.cautions]
            why = "These add up to the payments."
            if not ids or desk.send(ClearTransactions(transactions=ids, account="checking"), why):
                break
