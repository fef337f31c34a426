"""Plays episodes where the example app is installed, and prints what they gave as JSON."""

import json

import tellerbox.sandbox
from tellerbox.sandbox import Sandbox
from tellerbox.tasks.registry import find_template
from tellerbox.trajectories import Trajectory


def tool(name, **arguments):
    return {"action": "tool", "name": name, "arguments": arguments}


def click(episode, key):
    return episode.step(
        {"action": "left_click", "coordinate": episode.observation.tree.find(key).center}
    )


RAISE, found = "payroll/raise-the-lowest-rate", {"from": tellerbox.sandbox.__file__}
right = find_template(RAISE).build(0)[1].moves()[-1].call()
with Sandbox() as box:
    for name, extra in {
        "right": [],
        "approves": [tool("decide_timesheet", timesheet="T1001", status="approved")],
        "takes back": [
            tool("decide_timesheet", timesheet="T1001", status=s) for s in ("returned", "submitted")
        ],
        "pays": [
            tool("decide_timesheet", timesheet="T1001", status="approved"),
            tool("run_payroll"),
        ],
        "waits": [{"action": "wait", "time": 86400}] * 7,
    }.items():
        with box.episode(RAISE, 0, mode="tools") as episode:
            found["tools"] = [one.name for one in episode.observation.tools]
            for action in [tool(right.name, **right.arguments), *extra]:
                episode.step(action)
            sheets = episode.step(tool("list_timesheets")).observation.result
            found[name] = episode.finish().model_dump() | {"sheets": sheets}
    with box.episode(RAISE, 0, tree=True, skin="midnight") as episode:
        found["menu"] = episode.observation.tree.find("nav.timesheets").name
        click(episode, "nav.timesheets")
        with episode.fork() as fork:
            click(fork, "timesheets.T1001.approved")
            found["fork"] = fork.finish().changes
            fork.save("saved")
        found["parent"] = episode.finish().changes
    with box.episode("budget/pay-costliest-debt", 0, tree=True) as episode:
        found["apps"] = [
            n.key for n in episode.observation.tree.walk() if str(n.key).startswith("apps.")
        ]
        episode.finish()
        episode.save("other")
        found["pages"] = list(Trajectory.load("other").page_versions)
    with box.episode("budget/pay-costliest-debt", 0, mode="tools") as episode:
        found["other tools"] = [one.name for one in episode.observation.tools]
        found["refused"] = episode.step(tool("list_employees")).observation.error
print(json.dumps(found))
