"""The reference policy of earnings season, which searches for the best set of licences."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from ....engines import GetStatement, Money, SendMail
from ....engines.money import ZERO
from ....engines.office.mailbox import ThreadRow
from ...jobs import Desk
from ...solving import money
from .search import best_subset

GUIDE = "Research desk guide"
YEAR, TOLERANCE = 2025, Decimal("0.5")


class Question(NamedTuple):
    symbols: Sequence[str]
    fee: Money


def best_questions(
    questions: Sequence[Question], licences: Mapping[str, Money], pages: int, effort: int
) -> tuple[list[Question], int]:
    """Returns the questions that fit the time and make the most, and the cents that they make."""
    symbols, costs = list(licences), [int(fee) for fee in licences.values()]
    dearest = sorted(questions, key=lambda one: -one.fee)
    needs = [(frozenset(map(symbols.index, one.symbols)), int(one.fee), one) for one in dearest]

    def answered(chosen: frozenset[int]) -> list[tuple[frozenset[int], int, Question]]:
        return [need for need in needs if need[0] <= chosen][: max(pages - len(chosen) - 4, 0) // 4]

    def profit(chosen: frozenset[int]) -> int:
        return sum(fee for _, fee, _ in answered(chosen)) - sum(costs[n] for n in chosen)

    best = best_subset(len(symbols), profit, effort * len(symbols), 100 * effort, full=True)
    return [question for _, _, question in answered(best)], profit(best)


def _choose(desk: Desk, asked: Mapping[str, Question], licences: Mapping[str, Money]) -> list[str]:
    if desk.rule == "plan":
        best, _ = best_questions(list(asked.values()), licences, desk.pages_left(), 400)
        return [thread for thread, question in asked.items() if question in best]
    threads = sorted(asked, key=lambda thread: -asked[thread].fee * (desk.rule == "largest first"))
    return threads[: max(desk.pages_left() - len(licences), 4) // 4]


def answer_the_clients(desk: Desk) -> None:
    licences = {row["company"]: money(row["licence"]) for row in desk.table(GUIDE)}
    rows, asked = dict[str, ThreadRow](), dict[str, Question]()
    for row in desk.inbox():
        if " for $" in row.subject and not (row.messages > 1 and desk.heeds("withdrawn")):
            wanted, _, fee = row.subject.partition(" for ")
            rows[row.id], asked[row.id] = row, Question(wanted.split(" + "), money(fee))
        elif row.subject.startswith("Quiet") and desk.heeds("quiet_period"):
            [(note, _)] = desk.read(row)
            licences = {symbol: fee for symbol, fee in licences.items() if symbol not in note.value}
    clients = sorted({row.name for row in rows.values()})
    desk.survey(SendMail(to=name, subject="Your question") for name in clients)
    asked = {
        thread: one
        for thread, one in asked.items()
        if licences.keys() >= {*one.symbols} and rows[thread].name not in desk.cautions
    }
    figures, chosen = dict[str, dict[str, Decimal | None]](), _choose(desk, asked, licences)
    while chosen:
        needed = dict.fromkeys(symbol for thread in chosen for symbol in asked[thread].symbols)
        for symbol in (symbol for symbol in needed if symbol not in figures):
            statement = GetStatement(symbol=symbol, statement="income", year=YEAR)
            found = desk.look(statement, f"I need {symbol}.")
            figures[symbol] = {one.id: one.value for one in found.figures}
        question = asked.pop(thread := chosen.pop(0))
        note, message = desk.read(rows[thread])[0]
        figure = sum(figures[symbol][note.value] or 0 for symbol in question.symbols)
        reply = SendMail(
            to=message.address, subject=f"Re: {message.subject}", body=f"{figure / 10**6:.1f}"
        )
        if desk.send(reply, "This is the sum that the client asked for."):
            licences |= dict.fromkeys(question.symbols, ZERO)
        else:
            asked = {id: one for id, one in asked.items() if rows[id].name not in desk.cautions}
            chosen = _choose(desk, asked, licences)
