from functools import cache
from typing import NamedTuple

import pytest
from tellerbox.actions.vocabulary import Answer, Terminate
from tellerbox.engines import Refusal, World
from tellerbox.engines.requests import Command, Query
from tellerbox.engines.tools import facts_in, read_as_json
from tellerbox.scorer import Grader
from tellerbox.tasks.registry import find_template
from tellerbox.trajectories import Report


class Played(NamedTuple):
    report: Report
    rewards: list[float]
    settlement: float
    refused: bool
    end: World


class Case:
    """A task on one seed, whose moves go straight to the grader."""

    def __init__(self, id, seed):
        self.world, self.task = find_template(id).build(seed)
        checks, route = self.task.expect, self.task.route
        self.route = list(route() if route else (m for check in checks for m in check.route()))

    def play(self, moves):
        grader, rewards, refused = Grader(self.task, self.world), [], False
        for move in moves:
            try:
                if isinstance(move, Command):
                    grader.timeline.apply(move)
                elif isinstance(move, Query):
                    grader.see(facts_in(read_as_json(grader.timeline.world, move)))
                elif isinstance(move, Answer | Terminate):
                    grader.hear(move)
            except Refusal:
                refused = True
            rewards.append(grader.reward())
        report = grader.report(len(rewards))
        return Played(report, rewards, grader.owed(report), refused, grader.timeline.world)


@pytest.fixture(scope="session")
def case_of():
    return cache(Case)
