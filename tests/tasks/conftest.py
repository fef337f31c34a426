from functools import cache

import pytest
from tellerbox.engines.requests import Command
from tellerbox.rollouts.audit.offline import OfflineTask
from tellerbox.tasks.registry import find_template


class Case(OfflineTask):
    """A task on one seed, whose moves go straight to the grader."""

    def __init__(self, id, seed):
        super().__init__(*find_template(id).build(seed))

    def play(self, moves, seen=(), paid="score"):
        return super().play(moves, seen, paid=paid)

    def commands(self):
        return [move for move in self.route if isinstance(move, Command)]


@pytest.fixture(scope="session")
def case_of():
    return cache(Case)
