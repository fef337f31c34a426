import pytest
from tellerbox.trajectories.results import RunSettings


@pytest.fixture
def settings():
    return RunSettings(
        agent="mine:Agent",
        mode="tools",
        skin="standard",
        viewport=(1280, 800),
        max_steps=None,
        tellerbox_version="0.1.0",
        engine_version=1,
    )
