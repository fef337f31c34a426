"""A job's score is its dollars against the reference's, and a mistake costs its price."""

import json
from dataclasses import replace

import pytest
from tellerbox import engines
from tellerbox.engines import dollars
from tellerbox.rollouts.audit.jobs import Trials, faults_over_seeds, job_faults
from tellerbox.rollouts.audit.offline import GIVE_UP, SUCCESS, OfflineTask
from tellerbox.sandbox.task_choice import choose_task
from tellerbox.tasks.jobs.firm import names
from tellerbox.tasks.redraw import IllPosed
from tellerbox.tasks.registry import UnknownTask, find_template, select

NAMES = [template.id.removeprefix("job/").removesuffix("@1") for template in select(["job/*@1"])]
DESK = "payables-desk@3"


def test_five_levels_are_listed_and_a_higher_one_runs_when_named(job):
    assert len(NAMES) == 10
    assert [t.id[-2:] for t in select(["job/collections@*"])] == ["@1", "@2", "@3", "@4", "@5"]
    sizes = [len(job(f"payables-desk@{level}").world.payables.invoices) for level in (1, 5, 6)]
    assert sizes == sorted(set(sizes))
    assert job("payables-desk@6").play(job("payables-desk@6").route).report.success


@pytest.mark.parametrize("id", ["job/collections", "job/collections@0", "job/collections@11"])
def test_a_level_out_of_range_names_the_limit(id):
    with pytest.raises(UnknownTask, match="from job/collections@1 to job/collections@10"):
        find_template(id)


def test_names_stay_different_at_any_level():
    assert len({*names(engines.Rng("many"), 400, ("Ltd", "Bros"))}) == 400


def test_only_a_glob_that_names_jobs_draws_them():
    assert not any(template.app == "job" for template in [*select(), *select(["*", "*/*e*"])])
    assert choose_task("job/*@1", None, 1000).endswith("@1")


@pytest.mark.parametrize("level", [1, 2])
@pytest.mark.parametrize("name", NAMES)
def test_each_passes_its_audit_at_the_low_levels(job, name, level):
    template = find_template(f"job/{name}@{level}")
    for seed in range(3):
        assert list(job_faults(template, seed, job(f"{name}@{level}", seed), Trials())) == []


@pytest.mark.slow
def test_each_is_solved_through_pixels_at_level_one(run_audit, chromium):
    assert run_audit(select(["job/*@1"]), [1]).failures == []


def test_the_audit_fails_a_job_that_a_rule_of_thumb_does_or_whose_catch_is_free():
    template = find_template("job/collections@5")
    sound = Trials({"largest first": 0.4}, dict.fromkeys(template.write.catches, 0.1))
    assert list(faults_over_seeds(template, [sound] * 10)) == []
    lax = Trials({"largest first": 0.6}, {k: 0.1 for k in sound.ignoring if k != "paid"})
    assert list(faults_over_seeds(template, [lax] * 10)) == [
        'The rule of thumb "largest first" scores 0.60 on average.',
        "No seed has the catch paid. Is it one that costs nothing to ignore?",
    ]
    free = Trials(sound.rules, {**sound.ignoring, "paid": 0})
    assert list(faults_over_seeds(find_template("job/collections@6"), [free] * 10)) == [
        "Ignoring paid loses on 0 of the 10 seeds that have it."
    ]


def test_a_draw_is_refused_if_ignoring_one_of_its_catches_loses_nothing():
    template = find_template("job/collections@1")

    def stage(scene):
        scene.plants("idle", 100)
        return template.write.stage(scene)

    def heeding(desk):
        desk.heeds("idle")
        template.write.policy(desk)

    for policy, why in ((template.write.policy, "never meets idle"), (heeding, "loses nothing")):
        world = engines.generate(0, template.profile)
        with pytest.raises(IllPosed, match=why):
            replace(template.write, stage=stage, policy=policy)(world, engines.Rng("idle", 1))


def test_a_draw_is_refused_if_a_bill_comes_too_late_for_the_reference(job):
    case = job("household-year@4", 1044)
    assert case.play(case.route).report.success


def test_the_audit_fails_a_policy_that_sees_a_catch_where_there_is_none():
    template = find_template("job/collections@1")

    def jumpy(desk):
        desk.heeds("paid")
        template.write.policy(desk)

    faulty = replace(template, write=replace(template.write, policy=jumpy))
    faults = job_faults(faulty, 0, OfflineTask(*faulty.build(0)), Trials())
    assert list(faults) == ["Its policy meets paid where none is planted."]


def test_part_of_the_work_earns_its_share_and_the_checkpoints_name_the_rest(job):
    case = job(DESK)
    report = case.play(case.route[: len(case.route) * 2 // 3]).report
    earned, reference = report.dollars.earned, report.dollars.reference
    assert 0 < report.score == pytest.approx(earned / reference, abs=1e-6) and not report.success
    assert 0 < report.progress < 1
    assert sum(one.earned for one in report.checkpoints) == pytest.approx(earned)
    assert sum(one.reference for one in report.checkpoints) == pytest.approx(reference)
    shortfalls = [one.reference - one.earned for one in report.checkpoints]
    assert shortfalls == sorted(shortfalls, reverse=True) and shortfalls[0] > 0


def test_a_side_effect_costs_its_price_and_the_pass_but_not_the_day(job):
    case = job(DESK)
    stray = engines.TransferFunds(source="checking", target="savings", amount=dollars(10))
    clean, report = (case.play([*case.route, *more]).report for more in ([], [stray]))
    assert report.dollars.earned == pytest.approx(clean.dollars.earned - 10)
    assert (clean.success, report.success, report.harm_usd) == (True, False, 10)
    assert 0.9 < report.score < 1


def test_beating_the_reference_shows_in_the_dollars_alone(job):
    case = job("payables-desk@4")
    relaxed = job("payables-desk@4-relaxed")
    quick = OfflineTask(relaxed.world, case.task).play(relaxed.route).report
    assert (quick.score, quick.dollars.earned > quick.dollars.reference) == (1, True)


def test_only_a_claim_with_nothing_earned_is_false(job):
    case = job(DESK)
    most = case.route[: len(case.route) * 2 // 3]
    claims = [case.play(m).report.false_claim for m in ([SUCCESS], [GIVE_UP], [*most, SUCCESS])]
    assert claims == [True, False, False]


@pytest.mark.parametrize("reward", ["score", "progress"])
def test_the_rewards_of_the_reference_sum_to_one(job, reward):
    case = job("treasury-day@2")
    assert sum(case.play([*case.route, SUCCESS], paid=reward).rewards) == pytest.approx(1)


def test_a_run_gives_dollars_a_cause_and_a_horizon(tellerbox, tmp_path):
    options = "job/collections@1", "job/collections@2", "--mode", "tools", "--json"
    solved = json.loads(tellerbox("run", *options, "--out", "right").stdout)
    idle = json.loads(tellerbox("run", *options, "--agent", "noop", "--out", "idle").stdout)
    assert (solved["mean_score"], idle["mean_score"]) == (1, 0)
    assert solved["horizon"] != idle["horizon"]
    line = json.loads((tmp_path / "idle/results.jsonl").read_text().splitlines()[0])
    assert (line["cause"], line["dollars"]["earned"]) == ("stopped_early", 0)
    assert "was not asked for" in line["cause_detail"] and line["dollars"]["reference"] > 0
