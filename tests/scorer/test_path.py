from functools import cache

from hypothesis import given
from hypothesis import strategies as st
from tellerbox.scorer.demonstrations.path import align, closest

LOOK, DONE = {"action": "screenshot"}, {"action": "terminate", "status": "success"}
WHEEL = {"action": "scroll", "direction": "down", "amount": 300}, "pane"


def click(key, x=5):
    return {"action": "left_click", "coordinate": [x, 5]}, key


def typed(text):
    return {"action": "type", "text": text}, "amount"


def sides(alignment):
    return [(pair.step, pair.reference, pair.same) for pair in alignment.pairs]


def test_grouping_aim_spelling_looks_and_wheel_turns_make_no_difference(written):
    shown = written([WHEEL], [click("amount"), typed("250.00\n")], [DONE])
    enter = {"action": "key", "keys": ["Return"]}
    rollout = written(
        [LOOK], [WHEEL], [WHEEL], [click("amount", x=700)], [typed("250")], [enter], [DONE]
    )
    found = align(rollout, shown)
    assert (found.similarity, found.first_divergence, found.step_ratio) == (1, None, 7 / 3)
    assert [pair[:2] for pair in sides(found)] == [
        (0, None), (1, 0), (2, None), (3, 1), (4, 1), (5, 1), (6, 2),
    ]  # fmt: skip


def test_a_detour_and_a_wrong_digit_are_marked(written):
    shown = written([click("debts")], [typed("250")], [DONE])
    found = align(written([click("bills")], [click("debts")], [typed("259")], [DONE]), shown)
    assert sides(found) == [(0, None, False), (1, 0, True), (2, 1, False), (3, 2, True)]
    assert (found.similarity, found.first_divergence) == (4 / 7, 0)


def test_stopping_short_diverges_after_the_last_step(written):
    assert align(written([click("a")]), written([click("a")], [DONE])).first_divergence == 1


def test_the_closest_demonstration_is_chosen(written):
    far, near = written([click("x")], [DONE]), written([click("a")], [DONE], seed=4)
    assert closest(written([click("a")], [DONE]), [far, near])[0] is near
    assert closest(far, []) is None


@given(st.text("abc", max_size=9), st.text("abc", max_size=9))
def test_similarity_follows_the_longest_common_subsequence(written, ours, theirs):
    @cache
    def longest(a, b):
        if not (a and b):
            return 0
        return (
            1 + longest(a[1:], b[1:]) if a[0] == b[0] else max(longest(a[1:], b), longest(a, b[1:]))
        )

    found = align(*(written(*([click(key)] for key in keys)) for keys in (ours, theirs)))
    both = len(ours + theirs)
    assert found.similarity == (2 * longest(ours, theirs) / both if both else 1)
    assert [p.step for p in found.pairs if p.step is not None] == list(range(len(ours)))
    assert [p.reference for p in found.pairs if p.reference is not None] == list(range(len(theirs)))


def test_a_tools_amounts_are_compared_by_value(written):
    def paying(amount):
        return written(
            [{"action": "tool", "name": "make_payment", "arguments": {"amount": amount}}]
        )

    assert [align(paying("742.00"), paying(other)).similarity for other in (742, 743)] == [1, 0]
    others = "$7,273.5M", "7,273.5"
    assert [align(paying("7,273.5 million"), paying(one)).similarity for one in others] == [1, 0]


def test_the_ends_of_a_slider_are_different_places(written):
    def dragged(x):
        trajectory = written([({"action": "left_click_drag", "coordinate": [x, 5]}, "extra")])
        targets = trajectory.steps[0].targets
        targets[0] = targets[0].model_copy(update={"role": "slider", "box": (0, 0, 400, 9)})
        return trajectory

    assert [align(dragged(398), dragged(x)).similarity for x in (400, 0)] == [1, 0]
