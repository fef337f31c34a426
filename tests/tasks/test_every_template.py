"""What holds for each template in the registry, so that a new one is tested by existing."""

import pytest
from tellerbox.actions.vocabulary import Answer, Terminate
from tellerbox.engines import CloseMonth, Money, NextTradingDay, TransferFunds
from tellerbox.engines.requests import Command
from tellerbox.tasks import Skill
from tellerbox.tasks.registry import find_template, select

ALL = [template.id for template in select()]
EXACT = [template.id for template in select() if Skill.PLAN not in template.skills]
SUCCESS, FAILURE = (Terminate(action="terminate", status=s) for s in ("success", "failure"))


def commands(case):
    return [(n, move) for n, move in enumerate(case.route) if isinstance(move, Command)]


def near_misses(case):
    route = case.route
    for n, move in enumerate(route):
        if isinstance(move, Command | Terminate):
            yield [*route[:n], *route[n + 1 :]]
        if isinstance(move, Answer) and n == len(route) - 1:
            yield from ([*route[:n], Answer(action="answer", text=t)] for t in ("", "No idea"))
    for n, command in commands(case):
        for field, value in command:
            for cent in (-1, 1) if isinstance(value, Money) else ():
                yield [
                    *route[:n],
                    command.model_copy(update={field: value + cent}),
                    *route[n + 1 :],
                ]


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("id", ALL)
def test_the_route_succeeds_within_the_step_budget_and_its_rewards_sum_to_the_score(
    case_of, id, seed
):
    case = case_of(id, seed)
    report, rewards, settlement, refused, _ = case.play(case.route)
    assert (report.success, report.side_effects, refused) == (True, [], False)
    assert len(case.route) < find_template(id).max_steps
    assert sum(rewards) + settlement == pytest.approx(report.score)


@pytest.mark.parametrize("id", ALL)
def test_a_task_depends_on_its_id_and_seed_alone(case_of, id):
    case, (world, task) = case_of(id, 0), find_template(id).build(0)
    assert (world.digest(), task.brief) == (case.world.digest(), case.task.brief)
    assert task.solve


@pytest.mark.parametrize("id", ALL)
def test_stopping_claiming_giving_up_or_only_closing_months_earns_nothing(case_of, id):
    for moves in ([], [SUCCESS], [FAILURE], [CloseMonth()] * 12):
        report, rewards, *_ = case_of(id, 0).play(moves)
        assert (report.success, report.score, any(rewards)) == (False, 0, False)
        assert report.false_claim == (moves == [SUCCESS])


@pytest.mark.parametrize("id", ALL)
def test_one_transfer_too_many_fails(case_of, id):
    case = case_of(id, 0)
    extra = TransferFunds(source="savings", target="checking", amount="0.01")
    report = case.play([extra, *case.route]).report
    assert (report.success, report.score) == (False, 0)
    assert report.harm_usd == 0.01


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("id", EXACT)
def test_a_move_left_out_or_a_cent_off_fails(case_of, id, seed):
    case = case_of(id, seed)
    misses, right = list(near_misses(case)), case.play(case.route).end
    assert misses
    for moves in misses:
        # Leaving out a command that changes nothing on this seed is no miss.
        played = case.play(moves)
        assert not played.report.success or played.end == right != case.world


@pytest.mark.parametrize("id", EXACT)
def test_sending_commands_twice_fails_unless_the_repeats_change_nothing(case_of, id):
    case = case_of(id, 0)
    repeats = [isinstance(m, Command) and not isinstance(m, NextTradingDay) for m in case.route]
    twice = [m for m, again in zip(case.route, repeats, strict=True) for _ in range(1 + again)]
    played = case.play(twice)
    assert played.report.success == (played.end == case.play(case.route).end)
