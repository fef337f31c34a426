"""The practice task: a real one, with lessons in the recorder, that is graded but never saved."""

from typing import TypedDict

from ..script import Script

TASK, SEED = "budget/pay-costliest-debt", 999_999_999
"""No queue is likely to hold this seed, so its grade gives away nothing that is to be recorded."""


class Lesson(TypedDict):
    text: str
    done: bool


def lessons(script: Script) -> list[Lesson]:
    steps = [action.action for group in script.groups() for action in group.actions]
    done = {
        "Press F2, say what you will do first and why, and press Enter.": bool(
            script.notes or script.pending.words
        ),
        "Click Debts in the app, and see your step appear below.": "left_click" in steps,
        "Take a step back with Undo. A slip costs nothing.": script.has_undone,
        "Make the payment, as you would at your own bank.": "type" in steps,
        "Press Done. A question would end with Answer instead.": script.ended,
    }
    return [Lesson(text=text, done=is_done) for text, is_done in done.items()]
