"""An operator's first minutes: the practice task, and the count of what they have saved."""

from playwright.sync_api import expect
from tellerbox.actions.vocabulary import read_step
from tellerbox.agents.oracle import Oracle
from tellerbox.server.studio.operators import practice
from tellerbox.tasks.registry import find_template


def solution(box):
    oracle, actions = Oracle(find_template(practice.TASK).build(practice.SEED)[1]), []
    with box.episode(practice.TASK, seed=practice.SEED, tree=True) as episode:
        while not (actions and actions[-1].action == "terminate"):
            actions += (step := read_step(oracle.act(episode.observation).output))
            episode.step(step)
    return actions


def test_practice_teaches_no_held_out_template():
    assert not find_template(practice.TASK).held_out


def test_practice_teaches_shows_its_grade_and_is_never_saved(hands, studio, box):
    page, actions = hands.page, solution(box)
    page.goto(studio.url)
    page.get_by_label("Your name").fill("Novice")
    page.get_by_role("button", name="Practice first").dblclick()
    page.wait_for_url("**/drafts/*")
    hands.ready()
    again = page.request.post(f"{studio.url}/drafts", data={"operator": "Novice", "practice": True})
    assert page.url.endswith(again.json()["url"])
    left = page.locator("#lessons li:not(.done)")
    expect(left).to_have_count(5)
    page.keyboard.press("F2")
    page.keyboard.type("Rates.\n")
    expect(left).to_have_count(4)
    hands.press("Done")
    expect(page.locator("#review h2")).to_have_text("Your practice failed")
    hands.press("Undo")
    hands.expect_steps()
    for action in actions:
        hands.act_out(action)
        hands.pause(700)  # Confirm appears under Review, and a quick click would be a double one.
    expect(page.locator("#review h2")).to_have_text("Your practice passed")
    expect(left).to_have_count(0)
    expect(page.locator("#grade-seen")).to_be_hidden()
    page.get_by_role("button", name="Start recording").dblclick()
    expect(page.locator("h1")).to_have_text(practice.TASK)
    expect(page.locator("#recorded")).to_contain_text("You: 0 saved, 0 passed · Queue: ")
    assert not (studio.out / practice.TASK / str(practice.SEED)).exists()
    assert page.request.get(studio.url).text().count("<td>Novice") == 1
    page.request.delete(page.url)
    # Its grade has been shown, so the same task and seed cannot be recorded as a pass.
    hands.begin(operator="Novice", task=practice.TASK, seed=practice.SEED)
    expect(page.locator("#grade-seen")).to_be_visible()
    page.request.delete(page.url)


def test_each_saved_recording_is_counted_once_for_its_operator(hands, studio):
    page = hands.page
    for seed, answer, count in ((71, "86753", "0 saved, 0 passed"), (72, "1", "1 saved, 1 passed")):
        hands.begin(operator="Tally", task="mine/riddle", seed=seed)
        expect(page.locator("#recorded")).to_contain_text(f"You: {count}")
        hands.answer(answer)
        page.get_by_role("button", name="Save", exact=True).dblclick()
        page.wait_for_url("**/view/recordings/**")
    page.goto(studio.url)
    row = page.locator("#counts").get_by_role("row", name="Tally")
    expect(row.get_by_role("cell")).to_have_text(["Tally", "2", "1", "1"])
