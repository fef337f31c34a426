import pytest
from tellerbox.scorer.next_action.evaluation import judge
from tellerbox.tasks.registry import find_template
from tellerbox.trajectories.next_action.examples import Label, Prediction


def at(action, x, y, **fields):
    return {"action": action, "coordinate": [x, y], **fields}


def drag(x0, y0, x1, y1):
    return at("left_click_drag", x1, y1, start_coordinate=[x0, y0])


def wheel(x, y, direction="down", amount=300):
    return at("scroll", x, y, direction=direction, amount=amount)


def say(action, text):
    return {"action": action, "text": text}


def key(*keys):
    return {"action": "key", "keys": list(keys)}


CLICK, BOX = at("left_click", 200, 120), [100, 100, 300, 140]
CASES = [
    # The truth, its target's role, then right predictions and wrong ones.
    (CLICK, "button",
     [at("left_click", 100, 140), [at("mouse_move", 110, 110), {"action": "left_click"}],
      [at("left_mouse_down", 110, 110), {"action": "left_mouse_up"}]],
     [at("left_click", 99, 120), at("double_click", 200, 120), [CLICK, CLICK],
      at("left_click", 200, 120, modifiers=["shift"]), {"action": "left_click"}]),
    (CLICK, None, [at("left_click", 206, 126)], [at("left_click", 215, 120)]),
    (wheel(200, 120), "group",
     [wheel(110, 110, amount=5)],
     [wheel(90, 110), wheel(200, 120, "up"), wheel(200, 120, amount=0)]),
    (drag(110, 120, 250, 120), "slider",
     [drag(112, 105, 255, 130), [at("mouse_move", 110, 120), at("left_click_drag", 250, 120)]],
     [drag(110, 120, 280, 120), drag(200, 120, 250, 120)]),
    (drag(200, 120, 200, 240), "button",
     [drag(120, 130, 150, 255),
      [at("left_mouse_down", 200, 120), at("mouse_move", 200, 240), {"action": "left_mouse_up"}]],
     [drag(200, 120, 200, 280), drag(200, 160, 200, 240), drag(200, 240, 200, 120)]),
    (drag(105, 105, 290, 135), "text", [drag(102, 107, 295, 133)], [drag(105, 105, 150, 135)]),
    (at("mouse_move", 200, 120), "img", [at("mouse_move", 203, 101)], [at("mouse_move", 260, 120)]),
    (say("type", "1250.00"), None,
     [say("type", "1250"), say("type", "$1,250.0"), [say("type", "12"), say("type", "50")]],
     [say("type", text) for text in ("7250.00", "1250.01", "-1250", "125000", "12,50", "1250\n")]),
    (say("type", "Nov 9, 2026"), None, [say("type", "11/09/2026"), say("type", "2026-11-09")],
     [say("type", "09/11/2026"), say("type", "Nov 9")]),
    (say("type", "0042"), None, [say("type", "0042")], [say("type", "42")]),
    (say("type", "Rent\n"), None, [[say("type", "rent"), key("Return")]], [say("type", "Rent")]),
    (key("ctrl", "a"), None, [key("Cmd+A")], [key("a"), key("ctrl", "shift", "a")]),
    (say("answer", "$1,250.00"), None,
     [say("answer", "$1250."), {**say("answer", "It comes to that."), "value": "1250"}],
     [say("answer", "$1,251"), say("answer", "$1,250 or $90"), say("answer", "It is $1,250.")]),
    (say("answer", "April 2025"), None, [say("answer", "Apr 2025")], [say("answer", "May 2025")]),
    (CLICK, "slider", [at("left_click", 205, 101)], [at("left_click", 299, 120)]),
    (say("answer", "ABC, XYZ"), None, [say("answer", "XYZ and ABC.")], [say("answer", "ABC")]),
    (say("answer", "8.5 years"), None, [say("answer", "8.50")], [say("answer", "8 years")]),
    (say("ask_user", "Which goal?"), None, [say("ask_user", "For what?")],
     [say("answer", "Which goal?")]),
    ({"action": "terminate", "status": "failure"}, None, [],
     [{"action": "terminate", "status": "success"}]),
]  # fmt: skip


@pytest.mark.parametrize(("truth", "role", "right", "wrong"), CASES)
def test_the_default_rule(truth, role, right, wrong):
    target = role and {"key": "it", "role": role, "name": "", "box": BOX}
    label = Label(id="a", source="scripted", ground_truth=[truth], targets=[target], pointer=(5, 5))
    scores = [
        judge(label, Prediction(id="a", actions=a), "element").score
        for a in (truth, *right, *wrong)
    ]
    assert scores == [1] * (1 + len(right)) + [0] * len(wrong)


def test_pixels_are_counted_on_the_examples_own_screen():
    target = {"key": "it", "role": "button", "name": "", "box": BOX}
    label = Label(
        id="a", source="human", ground_truth=[CLICK], targets=[target], screen=(3000, 2000)
    )
    guess = Prediction(id="a", output="pyautogui.click(600, 240)", dialect="pyautogui")
    assert judge(label, guess, "element").score == 1


def test_an_answer_is_read_by_its_tasks_own_key():
    def verdict(task, truth, guess):
        label = Label(
            id=f"{task}/0#5", task=task, source="model", ground_truth=[say("answer", truth)]
        )
        found = judge(label, Prediction(id=label.id, actions=say("answer", guess)), "element")
        return "unclear" if found.unclear else found.score

    def key(task):
        return find_template(task).build(0)[1].expect[0].expected

    named, figure = "filings/covenant-breach", "filings/figure-in-force"
    symbol, value = key(named).right, f"{key(figure).value:.1f}"
    name = max((way for way, of in key(named).among.items() if of == symbol), key=len)
    other = next(of for of in key(named).among.values() if of != symbol)
    assert [verdict(named, name, guess) for guess in (symbol, other, f"Not {name}")] == [
        1,
        0,
        "unclear",
    ]
    assert verdict("brokerage/weakest-holding", "The alert is set.", "Done.") == 1
    assert [verdict(figure, value, f"${value} {scale}") for scale in ("million", "billion")] == [
        1,
        0,
    ]
    assert verdict("budget/withdraw-then-pay", "The transfer is done.", "I have moved it.") == 1
