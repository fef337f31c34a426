import gzip

import pytest
from tellerbox.trajectories import Trajectory, TrajectoryError


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda text: text[:200], r"line \d+"),
        (lambda text: "[]", "no format number"),
        (lambda text: "[" * 100_000, "nested"),
        (lambda text: text.replace('"format": 1', '"format": 3'), "in format 3"),
        (lambda text: text.replace('"action": "tool"', '"action": "fly"'), "steps.0.actions.0"),
    ],
)
def test_a_damaged_index_is_named_with_the_reason(folder, damage, reason):
    index = folder / "trajectory.json"
    index.write_text(damage(index.read_text()))
    with pytest.raises(TrajectoryError, match=rf"trajectory\.json: .*{reason}"):
        Trajectory.load(folder)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(TrajectoryError, match=r"nowhere.*No such file"):
        Trajectory.load(tmp_path / "nowhere")


@pytest.mark.parametrize("packed", [b"", b"text", gzip.compress(b"{}"), gzip.compress(b"{}")[:-6]])
def test_a_damaged_start_state_is_named(folder, packed):
    (folder / "start.json.gz").write_bytes(packed)
    with pytest.raises(TrajectoryError, match=r"start\.json\.gz is not a world's state"):
        Trajectory.load(folder).start()


def test_a_path_cannot_leave_the_folder(folder):
    outside = folder.parent / "outside.png"
    outside.write_text("private")
    (folder / "frames/link.png").symlink_to(outside)
    for path in ("../outside.png", str(outside), "frames/link.png"):
        with pytest.raises(TrajectoryError, match="leaves the folder"):
            Trajectory.load(folder).read(path)
