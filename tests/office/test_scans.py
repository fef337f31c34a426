"""A scan's words are in its picture and in the oracle's transcript, and nowhere else."""

import io
from dataclasses import replace

from PIL import Image, ImageStat
from tellerbox.agents.oracle import Oracle
from tellerbox.apps.office.scanner import font_of, scanned
from tellerbox.engines import FindInDocument
from tellerbox.engines.office.printing import pages_of
from tellerbox.engines.office.records import Office
from tellerbox.engines.office.scans import scan_of
from tellerbox.engines.office.viewer import printed_page
from tellerbox.rollouts.audit.pages import PageSources
from tellerbox.tasks.registry import select

TASK = "office/settle-a-reminder"


def reminder_in(world):
    return next(one for one in world.state(Office).documents.values() if one.kind == "reminder")


def texts_of(scan):
    return [block for top in scan.blocks for block in top.walk() if block.text]


def test_any_kind_of_document_scans_to_its_own_texts_and_each_fits_its_place(case_of):
    worlds = (case_of(template.id, 0).world for template in select(["office/*"]))
    papers = {
        (d.kind, d.scanned, d.issuer): d for w in worlds for d in w.state(Office).documents.values()
    }
    fonts = {}
    for paper in papers.values():
        for number in range(1, len(pages_of(paper)) + 1):
            blocks = texts_of(scan := scan_of(paper, number))
            printed = list(filter(None, printed_page(paper, number).texts()))
            assert [block.text.replace("\n", " ") for block in blocks] == printed
            for block in blocks:
                if (face := (scan.layout, block.style)) not in fonts:
                    fonts[face] = font_of(*face)
                left, _, right, bottom = block.box
                widest = max(map(fonts[face].getlength, block.text.splitlines()))
                assert widest < right - left, block.text
                assert right < scan.width and bottom < scan.height


def test_a_picture_is_drawn_alike_each_time_and_has_ink_just_where_it_has_text(case_of):
    paper = reminder_in(case_of(TASK, 0).world)
    assert scanned.__wrapped__(paper, 1, 100) == scanned(paper, 1, 100)
    blank = replace(paper, totals=(replace(paper.totals[0], value=""),))
    [box] = (one.box for one in texts_of(scan_of(paper, 1)) if one.key == "doc.total")
    inked, bare = (
        ImageStat.Stat(Image.open(io.BytesIO(scanned(one, 1, 100))).convert("L").crop(box))
        for one in (paper, blank)
    )
    assert inked.extrema[0][0] < 70 < 200 < bare.extrema[0][0]


def test_no_page_or_tool_gives_a_scans_text_and_tools_get_its_picture(box, case_of):
    case = case_of(TASK, 0)
    paper = reminder_in(case.world)
    words = paper.totals[0].label, paper.totals[0].value
    source = PageSources().source(case, f"/office/documents/{paper.id}")
    assert case.world.ask(FindInDocument(document=paper.id, text=words[0])) == []
    with box.episode(TASK, 0, mode="tools") as episode:
        call = {"action": "tool", "name": "read_document", "arguments": {"document": paper.id}}
        read = episode.step(call).observation
        listed = episode.step({"action": "tool", "name": "list_documents"}).observation
    assert not [text for text in words if text in source or text in str(read.result)]
    assert (read.images, listed.images) == ([scanned(paper, 1, 125)], [])


def test_the_oracle_alone_reads_a_scan_and_only_what_is_in_view(box, case_of):
    case = case_of(TASK, 0)
    paper, oracle = reminder_in(case.world), Oracle(case.task)
    with box.episode(TASK, 0, tree=True) as episode:

        def click(key):
            point = episode.observation.tree.find(key).center
            episode.step({"action": "left_click", "coordinate": point})

        click("nav.documents")
        click(f"documents.{paper.id}.open")
        total = oracle.see(episode.observation).tree.find("doc.total")
        assert total.name == paper.totals[0].value
        assert total.name not in episode.observation.model_dump_json(exclude={"screenshot"})
        left, top, right, bottom = total.box
        frame = Image.open(io.BytesIO(episode.observation.screenshot)).convert("L")
        assert frame.crop((left * 1.28, top * 0.8, right * 1.28, bottom * 0.8)).getextrema()[0] < 70
        with episode.fork() as twin:
            twin.step({"action": "screenshot"})
            assert twin.observation.screenshot == episode.observation.screenshot
        episode.step(
            {"action": "scroll", "coordinate": total.center, "direction": "down", "amount": 150}
        )
        seen = oracle.see(episode.observation).tree
        assert (seen.find("doc.date"), seen.find("doc.total").name) == (None, total.name)
