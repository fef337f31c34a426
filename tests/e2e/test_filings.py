import pytest
from playwright.sync_api import expect
from tellerbox.engines import FindFilers, ListFilings
from tellerbox.engines.filings.library import Library


@pytest.fixture
def amendment(viewer):
    return next(f for f in Library(viewer.start).filings() if f.topic == "restated")


def look_up(viewer, text):
    viewer["lookup.text"].fill(text)
    viewer.press("Enter")


@pytest.fixture
def reader(viewer, amendment):
    look_up(viewer, amendment.symbol)
    viewer.choose("filter", form="10-K")
    viewer.click(f"filings.{amendment.id}.open")
    return viewer


def test_the_feed_pages_and_filters_by_sector_item_and_date(viewer):
    viewer.click("filings.next")
    second = viewer.start.ask(ListFilings(page=2)).filings
    assert viewer.column("filings", "company") == [row.company for row in second]
    viewer.choose("filter", sector="Energy", item="2.02")
    viewer.fill("filter", start="1 Jan 2025", end="12/31/2025")
    viewer.click("filter.apply")
    expect(viewer["filings.count"]).to_have_text("12 items")  # Three companies, four quarters.
    viewer.fill("filter", start="soon")
    viewer.click("filter.apply")
    viewer.expect_error("filter.start", "Enter a date as MM/DD/YYYY or YYYY-MM-DD.")


def test_a_shared_name_lists_both_companies_and_a_symbol_goes_straight_to_one(viewer):
    unlisted = next(one for one in viewer.start.ask(FindFilers()) if not one.symbol)
    look_up(viewer, unlisted.name.split()[0])
    (symbol,) = set(viewer.column("companies", "symbol")) - {"Unlisted"}
    viewer.click(f"companies.{unlisted.cik}.open")
    expect(viewer["title"]).to_have_text(unlisted.name)
    expect(viewer["tabs.facts"]).to_have_count(0)
    look_up(viewer, symbol.lower())
    expect(viewer["quote.last"]).to_have_text(f"{viewer.start.market.last(symbol):,}")


def test_a_search_hit_opens_at_its_paragraph(viewer):
    viewer.click("nav.search")
    viewer.page.keyboard.type('"Further losses of up to"')
    viewer.press("Enter")
    expect(viewer["hits.1"].locator("mark")).to_have_text("Further losses of up to")
    viewer.click("hits.1.open")
    expect(viewer["doc.current"]).to_be_in_viewport(ratio=1)
    expect(viewer["doc.current"]).to_contain_text("are reasonably possible")


def test_contents_and_find_move_through_the_document_and_back_returns(reader):
    reader.click("contents.debt")
    expect(reader["doc.due"]).to_be_in_viewport(ratio=1)
    reader.press("Control+f")
    reader.page.keyboard.type("GOODWILL")
    reader.press("Enter")
    first = reader["doc:pane"].evaluate("pane => pane.scrollTop")
    reader.click("find.previous")
    count = reader.page.locator("mark.found").count()
    expect(reader["find.count"]).to_have_text(f"{count} of {count}")
    expect(reader["find.current"]).to_be_in_viewport()
    assert reader["doc:pane"].evaluate("pane => pane.scrollTop") > first
    reader.page.go_back()
    expect(reader["find.count"]).to_have_text(f"1 of {count}")
    reader["reader.find"].press("Enter")
    expect(reader["find.count"]).to_have_text(f"2 of {count}")


def test_a_drag_selects_whole_words_and_citing_them_keeps_the_place(reader):
    reader.click("contents.commitments")
    box, mouse = reader["doc.commitments-2"].bounding_box(), reader.page.mouse
    mouse.move(box["x"] + 140, box["y"] + 10)
    mouse.down()
    mouse.move(box["x"] + 2, box["y"] + 10, steps=3)
    mouse.up()
    reader.click("reader.cite")
    (made,) = reader.world.desk.highlights.values()
    assert made.quote in (
        "We are a defendant in",
        "We are a defendant in a",
        "We are a defendant in several",
    )
    expect(reader.page.locator("mark.cited")).to_have_text(made.quote)
    assert reader["doc.commitments-2"].bounding_box() == box
    reader.click("doc.commitments-2")
    expect(reader["reader.cite"]).to_be_hidden()


def test_a_figure_opens_its_history_and_can_be_cited(reader, amendment):
    reader.click("contents.income", f"doc.income.revenue.{amendment.period}")
    assert reader.column("versions", "form") == ["10-K", "10-K/A"]
    reader.click("fact.cite")
    assert reader.world.desk.highlights["H1"].quote.startswith("Revenue, ")
    reader.click("reader.company", "tabs.facts", "statements.balance")
    expect(reader[f"facts.equity.{amendment.period}"].locator("..")).to_have_class("n revised")
    reader.click(f"facts.equity.{amendment.period}", "versions.2.open")
    expect(reader["reader.id"]).to_have_text(amendment.id)


def test_the_redline_marks_what_changed_in_the_chosen_section(reader):
    reader.click("tabs.redline")
    assert reader.column("redline", "status").count("Added") == 1
    reader.choose("redline", section="9A")
    expect(reader["redline.1"].locator("ins").last).to_contain_text("period.")


def test_the_peer_table_has_the_terminals_figures_and_their_median(viewer):
    viewer.click("nav.peers")
    viewer.choose("peers", sector="Energy", metric="net_margin")
    *symbols, _ = viewer.column("peers", "symbol")
    margins = [viewer.start.market.periods(s)["FY2024"].figures["net_margin"] for s in symbols]
    assert viewer.column("peers", "FY2024") == [f"{m}%" for m in (*margins, sorted(margins)[1])]


def test_the_worksheet_values_a_share_both_ways(viewer):
    viewer.click("nav.worksheet")
    viewer.fill("dcf", cash_flow="1,000", growth="0", discount_rate="10", terminal_growth="10")
    viewer.fill("dcf", net_debt="(500)", shares="100")
    viewer.click("dcf.submit")
    viewer.expect_error("dcf.terminal_growth", "This must be below the discount rate.")
    viewer.fill("dcf", terminal_growth="0")
    viewer.press("Enter")
    expect(viewer["value.share"]).to_have_text("105.00")
    assert viewer.column("grid", "g3")[0] == "116.11"  # 1,000 / 9% + 500, over 100 shares.
    viewer.click("tabs.multiple")
    viewer.choose("multiple", basis="ebitda")
    viewer.fill("multiple", figure="100", multiple="10", net_debt="200", shares="10")
    viewer.press("Enter")
    expect(viewer["value.share"]).to_have_text("80.00")


def test_a_memo_is_drafted_across_pages_filed_revised_and_withdrawn(reader, amendment):
    symbol, thesis = amendment.symbol, "<b>Restated</b>, so we are wary."
    reader.click("nav.write")
    reader.fill("memo", symbol=symbol, target="$12.50", confidence="80%", thesis=thesis)
    reader.choose("memo", rating="sell", topic3="restatement")
    reader.page.go_back()
    reader.click("doc.note-1.cite", "nav.write")
    expect(reader["memo.thesis"]).to_have_value(thesis)
    reader.fill("memo", value3="$5 million", sources3="H1, H9")
    reader.click("memo.submit")
    reader.expect_error("memo.sources1", "There is no highlight or passage 'H9'.")
    reader.fill("memo", sources1="h1")
    reader.click("memo.submit")
    expect(reader[f"memos.{symbol}.thesis"]).to_have_text(thesis)
    assert reader.world.desk.memos[symbol].confidence == 0.8

    reader.click("highlights.H1.remove", f"memos.{symbol}.revise")
    reader.choose("memo", rating="hold")
    reader.click("memo.submit")
    expect(reader[f"memos.{symbol}.rating"]).to_have_text("Hold")
    reader.click("nav.write")
    expect(reader["memo.thesis"]).to_have_value("")
    reader.click("nav.memos", f"memos.{symbol}.withdraw", "withdraw.submit")
    assert not reader.world.desk.memos


def test_no_page_scrolls_sideways_on_a_small_screen(reader):
    reader.page.set_viewport_size({"width": 1024, "height": 768})
    for link in (
        "tabs.read",
        "tabs.redline",
        *(f"nav.{p}" for p in ("feed", "search", "worksheet", "write")),
    ):
        reader.click(link)
        assert reader["page"].evaluate("main => main.scrollWidth === main.clientWidth"), link
