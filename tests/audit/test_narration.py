"""The check of narration, shown solutions that speak out of turn."""

import pytest
from tellerbox.agents import Reply
from tellerbox.rollouts.audit.screen.narration import CheckedOracle
from tellerbox.sandbox import Node, Observation
from tellerbox.tasks import Money, Task, work_out

BOX = 0, 0, 10, 10
SCREEN = Observation(
    instruction="Pay $250.00 less than the balance.",
    tree=Node(role="document", name="", box=BOX, children=[
        Node(role="link", name="Loans & cards", key="nav.debts", box=BOX),
        Node(role="text", name="Balance", box=BOX),
        Node(role="text", name="$1,234.56", key="owed", box=BOX),
        Node(role="textbox", name="Amount", key="amount", value="", box=BOX),
    ]),
)  # fmt: skip


def narrated(solve):
    oracle = CheckedOracle(Task(brief="", expect=[], solve=solve), "midnight")
    return oracle.act(SCREEN).narration, " ".join(oracle.faults)


def test_a_step_says_what_it_saw_its_sum_and_its_action():
    async def solve(ui):
        await ui.fill("amount", work_out(ui, "Due", f"{await ui.read('owed')} - $250.00", Money))

    assert narrated(solve) == (
        '"Balance" shows $1,234.56. Due: $1,234.56 - $250.00 = $984.56.'
        ' Type "984.56" in the Amount field.',
        "",
    )


@pytest.mark.parametrize(
    ("solve", "why"),
    [
        (lambda ui: ui.fill("amount", "984.56"), "has 984.56, which was neither"),
        (lambda ui: ui.answer("$984.56"), "has 984.56, which was neither"),
        (lambda ui: ui.click("nav.debts", say="Its rate is 24.9%."), "has 24.9, which was neither"),
        (lambda ui: ui.click("nav.debts", say="Rates are under Debts."), "names 'Debts'"),
        (lambda ui: ui.click("nav.debts", say='It is beside "Remit".'), "names 'Remit'"),
    ],
)
def test_a_figure_or_a_label_from_nowhere_is_a_fault(solve, why):
    assert why in narrated(solve)[1]


def test_a_silent_step_is_a_fault(monkeypatch):
    monkeypatch.setattr("tellerbox.agents.oracle.Oracle.act", lambda *_: Reply([]))
    assert narrated(None)[1] == "step 1 says nothing."
