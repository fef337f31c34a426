"""The order in which the rules give a failed episode its one cause."""

from itertools import chain

from ...engines import CloseMonth
from ...trajectories import Trajectory
from ..compatibility import Incompatible, same_task, start_of
from .deeds import Deed, Deeds
from .entering import entered_at, since_last_command, undone, unsent_form
from .finding import Failure, Finding
from .stalls import Stalls


def diagnose(failure: Failure) -> Finding:
    """A wrong deed comes first, unless a slip led to it. Then a stall, and then the ending."""
    deeds = Deeds(failure)
    stalls = Stalls(failure, () if deeds.job else undone(deeds.route))
    headway, loop = deeds.last_headway, stalls.loop()
    slips = (s for s in stalls.slips() if not stalls.recovered(s, headway))
    stall = min(filter(None, [loop, next(slips, None)]), key=lambda f: f.cause_step, default=None)
    if deed := deeds.first_wrong():
        blind = deed.finding.cause == "evidence_never_seen"
        if blind and stall and stall.cause_step <= deed.finding.cause_step:
            return stall
        return _slip_behind(deed, failure, stalls) or deed.finding
    if deeds.job and (poor := deeds.job.poor_work()):
        return poor
    form = None if deeds.job else unsent_form(failure.steps, deeds.route)
    if form and not (stall and stall.cause_step <= form.cause_step):
        return form
    if failure.out_of_budget and (waste := (not loop and stalls.habit()) or stalls.detour()):
        return waste
    return stall or _ending(failure, deeds, stalls)


def diagnose_saved(trajectory: Trajectory) -> Finding:
    """Diagnoses a trajectory that failed, or raises `Incompatible`."""
    if not (report := trajectory.report):
        raise Incompatible("It never finished.")
    _, start, task = same_task(trajectory, start_of(trajectory).world)
    return diagnose(Failure(task, start, trajectory.steps, report, trajectory.crash))


def _slip_behind(deed: Deed, failure: Failure, stalls: Stalls) -> Finding | None:
    """Returns a slip in the same form, if the agent did not itself enter what is wrong."""
    if deed.sent_at is None:
        return None
    steps, entry = failure.steps, deed.finding.cause_step
    form = [n for n in since_last_command(steps, deed.sent_at) if steps[n].url]
    suspects = [entry] if deed.entered else [n for n in form if steps[n].url == steps[entry].url]
    return next((slip for slip in stalls.slips() if slip.cause_step in suspects), None)


def _ending(failure: Failure, deeds: Deeds, stalls: Stalls) -> Finding:
    count, ended_by = len(failure.steps), failure.report.ended_by
    if failure.crash:
        return Finding("crash", count, failure.crash[:200])
    if failure.out_of_budget and (ended_by != "clock" or _left_work(failure, deeds)):
        wasted = max((n + 1 for n, useful in enumerate(stalls.useful) if useful), default=0)
        detail = f"It had not finished at its limit ({ended_by})."
        detail += "".join(f" {c.name}: {c.detail}"[:250] for c in failure.report.checkpoints[:1])
        return Finding("out_of_budget", min(wasted, count - 1), detail)
    unmet = (check for check in failure.report.checks if not check.passed)
    failed = next(chain(failure.report.checkpoints, unmet), None)
    detail = (
        f"{failed.name}: {failed.detail}"[:300] if failed else "It changed more than it was asked."
    )
    if _left_work(failure, deeds):
        return Finding("stopped_early", count - (ended_by != "finish"), detail)
    # All was done, but late, out of order or by a poor plan.
    suspect = next(iter(deeds.route.unmatched), deeds.sent[-1])
    found = deeds.route.nearest(suspect)
    cause = "wrong_record" if found and found.records else "wrong_value"
    entered = found and entered_at(failure.steps, found)
    return Finding(cause, suspect.step if entered is None else entered, detail)


def _left_work(failure: Failure, deeds: Deeds) -> bool:
    route = deeds.route
    # In a job of several days, it is the agent who brings the end about.
    shift, ended_by = failure.start.shift, failure.report.ended_by
    timed_out = shift and shift.ends.date() == failure.start.today and ended_by == "clock"
    if timed_out or not deeds.sent:
        return True
    if not route.is_plan:
        unanswered = failure.task.value_wanted(len(failure.task.follow_ups)) is not None
        unanswered |= bool(failure.task.follow_ups)
        return bool(route.outstanding) or (unanswered and ended_by != "answer")
    if months := sum(isinstance(move, CloseMonth) for move in route.moves):
        calls = (call for step in failure.steps for call in step.commands)
        return sum(call.name == "close_month" for call in calls) < months
    return len(deeds.sent) < len(route.commands)
