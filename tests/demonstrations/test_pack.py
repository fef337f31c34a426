import json
from zipfile import ZipFile

import pytest
from tellerbox.engines import generate
from tellerbox.engines.history.snapshot import Snapshot
from tellerbox.trajectories import Trajectory

NAME = "budget/pay-costliest-debt/3"


def by(operator, **fields):
    return lambda trajectory: trajectory.update(operator=operator, **fields)


@pytest.fixture
def pack(cli, tmp_path):
    return lambda *more: cli("pack", tmp_path / "demos", "--out", tmp_path / "out.zip", *more)


def test_a_pack_has_no_frames_and_its_receiver_draws_them(cli, pack, payment, edited, tmp_path):
    def narrate(trajectory):
        trajectory.update(operator="Zoë and Bo", parent="/home/zoe/demos")
        trajectory["steps"][1].update(narration="Später.", narrated_later=True, seen=["made-up"])

    (edited(payment, "demos/a", narrate) / "notes.txt").write_text("private")
    edited(payment, "demos/copy", narrate)
    edited(payment, "demos/other", by("Al"))
    made = pack("--operator", "Bo", "--json").json
    assert [left["why"] for left in made["left_out"]] == [
        "It is a copy of another.",
        "It is not by Bo.",
    ]
    first = (tmp_path / "out.zip").read_bytes()
    with ZipFile(tmp_path / "out.zip") as archive:
        files = [f"{NAME}/trajectory.json", f"{NAME}/start.json.gz", "pack.json"]
        assert archive.namelist() == files
        assert json.loads(archive.read("pack.json"))["recordings"] == made["recordings"]
        archive.extractall(tmp_path / "received")
    packed = Trajectory.load(tmp_path / "received" / NAME)
    assert (packed.frames, packed.parent, packed.source) == ([], None, "scripted")
    assert packed.steps[1].seen == Trajectory.load(payment).steps[1].seen
    assert cli("replay", tmp_path / "received", "--retarget", "--out", tmp_path / "drawn").code == 0
    drawn = Trajectory.load(tmp_path / "drawn" / NAME)
    assert (drawn.operator, drawn.report.success) == ("Zoë and Bo", True)
    assert (drawn.steps[1].narration, drawn.steps[1].narrated_later) == ("Später.", True)
    assert drawn.image(drawn.final_screenshot).size == drawn.viewport

    assert "holds 1 recording (1 scripted)" in pack("--operator", "Bo").out
    assert "would lack, such as budget/pay-costliest-debt" in pack("--operator", "Al").refusal
    assert (tmp_path / "out.zip").read_bytes() == first


def test_a_recording_that_only_claims_to_pass_is_refused(pack, payment, edited, tmp_path):
    def skip_the_payment(trajectory):
        trajectory["steps"] = [trajectory["steps"][0], {**trajectory["steps"][-1], "world": None}]

    def change_the_journal(trajectory):
        [call] = [call for step in trajectory["steps"] for call in step["commands"]]
        call["arguments"]["amount"] = "1.00"
        trajectory["operator"] = "Bo"

    def miss(trajectory):
        trajectory["steps"][0]["actions"][0]["coordinate"] = [600, 500]

    edited(payment, "demos/a", skip_the_payment)
    edited(payment, "demos/b", change_the_journal)
    edited(payment, "demos/c", miss)
    start = edited(payment, "demos/d", by("Di")) / "start.json.gz"
    start.write_bytes(Snapshot.of(generate(1)).packed)
    (edited(payment, "demos/e") / "trajectory.json").write_text("{")
    edited(payment, "demos/good")
    done = pack("--json")
    assert (done.code, [one["path"] for one in done.json["recordings"]]) == (1, [NAME])
    reasons = "it fails", "other commands", "step 0 differs", "Its start is not", "Cannot read"
    for refused, reason in zip(done.json["refused"], reasons, strict=True):
        assert reason in refused["why"]


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda trajectory: trajectory["report"].update(success=False), "did not pass"),
        (by(None, report=None), "never finished"),
        (by(None, grade_seen=True), "shown its grade"),
        (by(None, stored_world="w1"), "may be private"),
        (by(None, task=None), "free-form"),
    ],
)
def test_what_is_no_demonstration_is_never_packed(pack, payment, edited, tmp_path, edit, reason):
    edited(payment, "demos/a", edit)
    assert reason in pack().refusal
    assert not (tmp_path / "out.zip").exists()


def test_a_draft_whose_save_was_cut_short_is_not_packed(pack, payment, edited):
    edited(payment, "demos/.drafts/0a1b/take")
    assert "has not been saved" in pack().refusal


def test_another_file_is_never_replaced(pack, payment, edited, tmp_path):
    edited(payment, "demos/a")
    with ZipFile(tmp_path / "out.zip", "w") as archive:
        archive.writestr("taxes.txt", "mine")
    assert "not an earlier pack" in pack().refusal
