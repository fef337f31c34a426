import pytest
from tellerbox.trajectories import Trajectory


@pytest.fixture(scope="session")
def written():
    """Builds a trajectory from steps, each a list of actions or of (action, key) pairs."""

    def step(moves):
        moves = [move if isinstance(move, tuple) else (move, None) for move in moves]
        targets = [
            key and {"key": key, "role": "button", "name": key, "box": [0, 0, 9, 9]}
            for _, key in moves
        ]
        nothing = dict.fromkeys(["screenshot", "url", "narration", "output", "error", "message"])
        return {
            **nothing, "actions": [action for action, _ in moves], "targets": targets,
            "commands": [], "seen": [], "reward": 0, "world": "",
        }  # fmt: skip

    def build(*steps, seed=0):
        return Trajectory(
            tellerbox_version="0", engine_version=1, task="budget/any", task_version=1, seed=seed,
            mode="gui", instruction="", source="scripted", parent=None, viewport=(1280, 800),
            skin="standard", browser=None, max_steps=50, steps=[step(moves) for moves in steps],
        )  # fmt: skip

    return build
