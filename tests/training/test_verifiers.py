import json

import pytest


@pytest.mark.slow
def test_a_right_episode_scores_1_and_a_wrong_one_0_with_screenshots_as_images(
    command, other_environment, scripted, payment, right, tmp_path
):
    seeds = payment.seed, payment.seed + 1  # On the second, the same script pays the wrong amount.
    options = "--no-rich", "--run.name", "run"
    done = command("vf-eval", other_environment, "right", *options, seeds="{}-{}".format(*seeds))
    assert done.returncode == 0, done.stderr
    lines = map(json.loads, (tmp_path / "outputs/run/traces.jsonl").read_text().splitlines())
    found = {
        line["task"]["data"]["seed"]: (
            trace["rewards"]["tellerbox"]["score"],
            trace["metrics"]["success"],
        )
        for line in lines
        for trace in line["traces"]
    }
    assert found == dict(zip(seeds, [(1, 1), (0, 0)], strict=True))
    sent = [json.dumps(request["messages"]) for request in scripted.requests]
    images = [text.count('{"url": "data:image/png;base64,') for text in sent]
    assert sorted(images) == [1, 1, 2, 2, *[3] * (len(right) - 2) * 2]
