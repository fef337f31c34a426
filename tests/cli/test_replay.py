import json
import shutil

import pytest

TASK = "budget/pay-costliest-debt"


@pytest.fixture(scope="module")
def recorded(box, tmp_path_factory):
    with box.episode(TASK, seed=7, tree=True) as episode:
        episode.step("a rejected step")
        for key in ("nav.budget", "envelopes.rent.rollover"):
            point = episode.observation.tree.find(key).center
            episode.step({"action": "left_click", "coordinate": point})
        return episode.save(tmp_path_factory.mktemp("recorded"))


def copy(recorded, folder, edit):
    index = shutil.copytree(recorded, folder) / "trajectory.json"
    trajectory = json.loads(index.read_text())
    edit(trajectory["steps"])
    index.write_text(json.dumps(trajectory))


def test_an_edited_coordinate_digest_or_frame_is_reported_at_its_step(
    tellerbox, recorded, tmp_path
):
    for name, edit in {
        "coordinate": lambda steps: steps[1]["actions"][0].update(coordinate=[80, 300]),
        "digest": lambda steps: steps[2].update(world="0" * 32),
        "frame": lambda steps: steps[2].update(screenshot=steps[0]["screenshot"]),
        "same": lambda steps: None,
    }.items():
        copy(recorded, tmp_path / name, edit)
    done = tellerbox("replay", ".", "--json")
    replays = json.loads(done.stdout)
    assert (done.returncode, replays["trajectories"], replays["matched"]) == (1, 4, 1)
    diverged = replays["diverged"]
    assert [(d["path"], d["step"]) for d in diverged] == [
        ("coordinate", 1),
        ("digest", 2),
        ("frame", 1),
    ]
    for found, why in zip(diverged, ["on link 'Budget'", "digest", "screen differs"], strict=True):
        assert why in found["why"]


def test_a_frame_outside_the_folder_is_refused(tellerbox, recorded, tmp_path):
    copy(recorded, tmp_path / "one", lambda steps: steps[0].update(screenshot="../other.png"))
    done = tellerbox("replay", "one")
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "leaves the folder" in line
