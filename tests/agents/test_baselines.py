from tellerbox.actions.vocabulary import read_step
from tellerbox.agents.baselines import Random
from tellerbox.engines import Rng
from tellerbox.sandbox import Observation


def actions(seed):
    agent = Random(Rng("agent", seed))
    return [read_step(agent.act(Observation(instruction="")))[0] for _ in range(200)]


def test_the_random_agent_is_seeded_well_formed_and_never_stops():
    assert actions(1) == actions(1) != actions(2)
    assert {action.action for action in actions(1)} == {
        "left_click", "double_click", "left_click_drag", "scroll", "type", "key",
    }  # fmt: skip
