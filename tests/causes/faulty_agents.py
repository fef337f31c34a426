"""The oracle with one injected kind of fault. Each agent notes the step where it went wrong.

Run this file to measure how often the rules find that cause and step:
`faulty_agents.py MODE N SEED [CAUSE...]` makes N failures of each, on that seed and the next.
"""

import asyncio
import re
import runpy
import sys
from collections import Counter
from pathlib import Path

from tellerbox.actions import vocabulary as acts
from tellerbox.agents import Reply
from tellerbox.agents.oracle import Oracle
from tellerbox.agents.play import AgentError, play
from tellerbox.engines import Rng
from tellerbox.engines.requests import Command, Request
from tellerbox.sandbox import AsyncSandbox
from tellerbox.scorer.causes.diagnosis import diagnose
from tellerbox.scorer.causes.finding import Failure
from tellerbox.tasks.registry import select

GULLIBLE = runpy.run_path(str(Path(__file__).with_name("gullible_agent.py")))
DONE = {"action": "terminate", "status": "success"}
FIGURE = re.compile(r"\d(?=[\d,]*(\.\d+)?\D*$)")


def another_figure(text):
    """Changes the leading digit of a text's last figure."""
    return FIGURE.sub(lambda digit: "2" if digit[0] == "1" else "1", str(text), count=1)


class Faulty:
    """Follows the solution until `fault` gives a reply of its own, from a seeded step on."""

    latest = 6

    def __init__(self, task, rng):
        self.task, self.rng, self.oracle = task, rng, Oracle(task)
        self.step, self.at, self.earliest = -1, None, rng.integer(0, self.latest)

    def act(self, observation):
        self.step += 1
        if self.at is not None:
            return self.afterwards(observation)
        actions = acts.read_step(self.oracle.act(observation).output)
        due = self.step >= self.earliest or isinstance(actions[-1], acts.Answer | acts.Terminate)
        if due and (reply := self.fault(actions, observation)):
            self.at = self.step
            return reply
        return actions

    def afterwards(self, observation):
        return self.oracle.act(observation)


class MissedClick(Faulty):
    """One click lands beside its control, and the agent goes on as if it had not."""

    def fault(self, actions, observation):
        click = actions[0]
        if not isinstance(click, acts.Click):
            return None
        boxes = [node.box for node in observation.tree.walk() if node.key and not node.children]
        x, y = click.coordinate
        for reach in range(10, 200, 10):
            for dx, dy in self.rng.shuffled([(1, 0), (-1, 0), (0, 1), (0, -1)]):
                px, py = x + dx * reach, y + dy * reach
                clear = not any(
                    a - 3 <= px <= c + 3 and b - 3 <= py <= d + 3 for a, b, c, d in boxes
                )
                if clear and 0 < px < 1000 and 0 < py < 1000:
                    return [click.model_copy(update={"coordinate": (px, py)}), *actions[1:]]
        return None


class WrongRecord(Faulty):
    """It uses the button of another row, or gives a tool another record's id."""

    latest = 0

    def fault(self, actions, observation):
        if isinstance(call := actions[0], acts.ToolCall):
            for field, other in self.others.items():
                mine = call.arguments.get(field)
                # Another that the task also asks for would be no fault yet.
                unasked = other - {getattr(move, field, None) for move in self.task.moves()}
                if mine and issubclass(Request.kinds[call.name], Command) and unasked:
                    wrong = self.rng.choice(sorted(unasked))
                    return call.model_copy(update={"arguments": call.arguments | {field: wrong}})
        elif isinstance(call, acts.Click):
            rows = re.compile(r"(\w+)\.[\w@-]+\.(pay|sell|buy|cancel|edit|delete|autopay|approve)")
            buttons = [
                (n, m) for n in observation.tree.walk() if (m := rows.fullmatch(n.key or ""))
            ]
            aimed = next((m for n, m in buttons if n.center == call.coordinate), None)
            alike = [n for n, m in buttons if aimed and m.groups() == aimed.groups() and m != aimed]
            if alike:
                return call.model_copy(update={"coordinate": self.rng.choice(alike).center})
        return None

    def knows(self, world):
        household = world.household
        self.others = {
            "debt": set(household.debts),
            "bill": set(household.bills),
            "goal": set(household.goals),
            "order": set(world.brokerage.orders),
            "request": set(world.payables.requests),
            "invoice": set(world.payables.invoices),
            "category": set(household.categories),
            "symbol": {lot.symbol for lot in world.brokerage.lots.values()},
        }


class WrongValue(Faulty):
    """One amount, quantity, price or answer has a wrong first digit."""

    latest = 0

    def fault(self, actions, observation):
        last = actions[-1]
        if isinstance(last, acts.Answer | acts.Type):
            is_figure = re.fullmatch(r"\$?[\d,.]+( million|%)?\n?", last.text)
            entered = isinstance(last, acts.Answer) or any(
                node.role == "dialog" for node in observation.tree.walk()
            )
            if is_figure and entered:
                return [*actions[:-1], last.model_copy(update={"text": another_figure(last.text)})]
        elif isinstance(last, acts.ToolCall) and issubclass(Request.kinds[last.name], Command):
            for field in ("amount", "quantity", "price", "plan"):
                if field in last.arguments:
                    wrong = {field: another_figure(last.arguments[field])}
                    return last.model_copy(update={"arguments": last.arguments | wrong})
        return None


class EvidenceNeverSeen(Faulty):
    """It guesses an answer after at most one step."""

    latest = 1

    def fault(self, actions, observation):
        wanted = self.task.value_wanted(0)
        if wanted is None or not FIGURE.search(str(wanted)) or self.step > 1 or observation.result:
            return None
        return {"action": "answer", "text": another_figure(wanted)}


class StoppedEarly(Faulty):
    latest = 12

    def fault(self, actions, observation):
        return DONE


class Loop(Faulty):
    """It gives one step again and again."""

    def fault(self, actions, observation):
        self.again = self.rng.choice(
            [{"action": "screenshot"}, {"action": "wait", "time": 1}]
            if observation.tools
            else [
                {"action": "screenshot"},
                {"action": "left_click", "coordinate": [997, 997]},
                {"action": "scroll", "coordinate": [2, 500], "direction": "left", "amount": 300},
            ]
        )
        return self.again

    def afterwards(self, observation):
        return self.again


class OutOfBudget(Faulty):
    """It dawdles, with no two steps alike."""

    def fault(self, actions, observation):
        return self.afterwards(observation)

    def afterwards(self, observation):
        if observation.tools:
            return {"action": "wait", "time": self.step / 100}
        return {"action": "mouse_move", "coordinate": [self.step, 999]}


class UnparsableReply(Faulty):
    """One reply is prose. Half of these agents go on as if it had worked; half stay at prose."""

    def fault(self, actions, observation):
        return Reply("I would now click the button.", "qwen")

    def afterwards(self, observation):
        return Reply("Let me think.", "qwen") if self.for_good else super().afterwards(observation)


class Crash(Faulty):
    def fault(self, actions, observation):
        self.at = self.step
        raise RuntimeError("CUDA is out of memory.")


FAULTS = {
    "missed_click": MissedClick,
    "wrong_record": WrongRecord,
    "wrong_value": WrongValue,
    "evidence_never_seen": EvidenceNeverSeen,
    "trap": GULLIBLE["Gullible"],
    "stopped_early": StoppedEarly,
    "loop": Loop,
    "out_of_budget": OutOfBudget,
    "unparsable_reply": UnparsableReply,
    "crash": Crash,
}
ONLY_IN = {"missed_click": "gui"}


async def inject(sandbox, cause, template, seed, mode):
    """Returns the step of the fault and the finding, or None if the fault made no failure."""
    for_good = cause == "unparsable_reply" and Rng(template.id, seed).chance(50)
    stalls = for_good or cause in ("loop", "out_of_budget")
    options = {"mode": mode, "tree": mode == "gui", "skin": "seed"}
    options["max_steps"] = 13 if stalls else None  # They would only take longer to run out.
    async with sandbox.episode(template.id, seed, **options) as episode:
        task, start, crash = episode.spec.task, episode.spec.start.world, None
        knowing = (template.id, start) if cause == "trap" else ()
        agent = FAULTS[cause](*knowing, task, Rng(cause, template.id, seed))
        agent.for_good = for_good
        if hasattr(agent, "knows"):
            agent.knows(start)
        try:
            await play(episode, agent)
        except AgentError as error:
            crash = str(error)
        report = await episode.finish()
    fell = any(hazard.fell for hazard in report.hazards)
    if report.success or agent.at is None or (cause == "trap" and not fell):
        return None
    landed = episode.recording.steps[agent.at].targets[0] if cause == "missed_click" else None
    if landed and landed.role in ("button", "combobox", "link", "option"):  # It is no miss.
        return None
    return agent.at, diagnose(Failure(task, start, episode.recording.steps, report, crash))


def fitting(cause, seed):
    """Yields, in a seeded order, the templates in which such a fault can be made."""
    for template in Rng(cause, seed).shuffled(select()):
        if template.app == "job" or not template.write.__module__.startswith("tellerbox."):
            continue
        task = template.build(seed)[1]
        answers = task.value_wanted(0) is not None
        needs = {
            "trap": task.hazards,
            "evidence_never_seen": answers,
            "wrong_record": not answers and template.app != "filings",
        }
        if needs.get(cause, True):
            yield template


async def measure(mode, count, first, causes=FAULTS, tell=lambda line: None):
    """Returns, by cause, the episodes that `failed`, that got the `cause`, and `both` right."""
    tallies = {cause: Counter() for cause in causes if ONLY_IN.get(cause, mode) == mode}
    async with AsyncSandbox() as sandbox:
        for cause, tally in tallies.items():
            cases = (
                (one, seed) for seed in range(first, first + 8) for one in fitting(cause, seed)
            )
            for template, seed in cases:
                if tally["failed"] == count:
                    break
                if outcome := await inject(sandbox, cause, template, seed, mode):
                    step, found = outcome
                    both = found[:2] == (cause, step)
                    tally.update(failed=1, cause=found.cause == cause, both=both)
                    if not both:
                        tell(f"{template.id}/{seed}: {cause} at {step}, but {found}")
            tell(f"{cause}: {dict(tally)}")
    return tallies


if __name__ == "__main__":
    mode, count, seed, *causes = sys.argv[1:]
    asyncio.run(
        measure(mode, int(count), int(seed), causes or FAULTS, lambda s: print(s, flush=True))
    )
