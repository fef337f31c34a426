"""A workbook through its commands. The expected results are those that Excel gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from tellerbox import engines as e
from tellerbox.engines import Profile, Refusal, World, generate
from tellerbox.engines.history.changes import changes_between
from tellerbox.engines.office.records import Office
from tellerbox.engines.office.sheets.functions import FUNCTIONS
from tellerbox.engines.office.sheets.notation import content, parsed, shown
from tellerbox.engines.office.sheets.references import copied

START = generate(1, Profile(months=3, invests=True, apps=["office"]))


class Book:
    def __init__(self, *rows):
        self.world = START.copy()
        self.world.apply(e.CreateWorkbook(rows=[row.split("|") for row in rows]))

    def do(self, kind, **fields):
        self.world.apply(kind(workbook="w1", **fields))
        return self

    def set(self, range, text, **fields):
        return self.do(e.SetCells, range=range, rows=[[text]], **fields)

    def read(self, range, part="shown", **fields):
        rows = self.world.ask(e.ReadCells(workbook="w1", range=range, **fields)).rows
        return [text for row in rows for text in getattr(row, part).values()]

    @property
    def sheets(self):
        return self.world.state(Office).workbooks["w1"].sheets


@pytest.mark.parametrize(
    ("typed", "text", "number"),
    [
        ("1,250.5", "1,250.50", 1250.5), ("$12", "$12", 12), ("-$3.10", "-$3.10", -3.1),
        ("($1,200.00)", "-$1,200.00", -1200), ("−$3.00", "-$3.00", -3), ("+$4.00", "$4.00", 4),
        ("7.25%", "7.25%", 0.0725), ("03/14/2026", "03/14/2026", 46095),
        ("14-MAR-2026", "03/14/2026", 46095), ("14 Mar 2026", "03/14/2026", 46095),
        ("2026-03-14", "03/14/2026", 46095), ("March 2026", "Mar 2026", 46082),
        ("+5+3", "8", 8), ("=sum(1,2", "3", 3), ("'007", "007", None), ("'=1+1", "=1+1", None),
        ("12,50", "12,50", None), ("1e999", "1e999", None), ("- none -", "- none -", None),
        ("()", "()", None), ("=1+", "#ERROR!", None), ("=1/0", "#DIV/0!", None),
        ("=A1", "#CIRC!", None), ("true", "TRUE", None), ('="a1"&"(b"', "a1(b", None),
    ],
)  # fmt: skip
def test_what_is_typed(typed, text, number):
    book = Book().set("A1", typed)
    assert book.read("A1") == [text]
    assert book.read("A1", "numbers") == ([] if number is None else [pytest.approx(number)])


@given(st.text(max_size=12) | st.from_regex(r"[-+=($']?[\d.,/ ]{0,8}[%)]?", fullmatch=True))
def test_the_formula_bar_gives_a_text_that_enters_the_same_value(typed):
    cell = parsed(typed, 2026)
    if not cell.formula:
        again = parsed(content(cell.value, cell.format), 2026)
        assert again.value == pytest.approx(cell.value)


@settings(max_examples=300)
@given(st.integers(-(10**12), 10**12) | st.integers(-2000, 2000))
def test_money_is_shown_with_halves_rounded_up(mills):
    cents = (abs(mills) + 5) // 10
    assert shown(mills / 1000, "$#,##0.00") == str(e.Money(cents if mills > 0 else -cents))


@pytest.mark.parametrize("call", ["RAND()", "RANDBETWEEN(1,9)", "NOW()", "rand ()", "INFO(1)"])
def test_no_function_reads_chance_or_the_machine(call):
    assert Book(f"={call}").read("A1") == ["#NAME?"]


def test_today_is_the_simulated_day():
    book = Book("=TODAY()", '="TODAY()"')
    book.world.apply(e.CloseMonth())
    assert book.read("A:A") == [f"{book.world.today:%m/%d/%Y}", "TODAY()"]


def test_every_listed_function_exists():
    names = sorted(FUNCTIONS)
    book = Book(*(f"={name}(1,1,1)" for name in names))
    assert "#NAME?" not in book.read("A1:A100") + book.read("A101:A200")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=A1+$A$1+A$1+$A1", "=B3+$A$1+B$1+$A3"),
        ("=SUM(A:A,2:2,'My B2'!C3:D4)", "=SUM(B:B,4:4,'My B2'!D5:E6)"),
        ('=LOG10(A1)&"A1"&1E5', '=LOG10(B3)&"A1"&1E5'),
        ("=SUM(A1:A$2)", "=SUM(B$2:B3)"),
        ("=Z1", "=#REF!"),
        ("=SUM(X1:Z1)", "=SUM(#REF!)"),
    ],
)
def test_a_copy_shifts_only_relative_references(formula, expected):
    assert copied(formula, 2, 1) == expected


@pytest.mark.parametrize(
    ("start", "rest"),
    [
        ("7", "7|7"), ("1|3", "5|7"), ("0.1|0.2", "0.3|0.4"), ("Nov", "Dec|Jan"), ("Q3", "Q4|Q1"),
        ("Week 9", "Week 10|Week 11"), ("a|b", "a|b"), ("12/31/2026", "01/01/2027|01/02/2027"),
        ("01/31/2026|02/28/2026", "03/31/2026|04/30/2026"), ("Dec 2026", "Jan 2027|Feb 2027"),
        ("01/05/2026|01/12/2026", "01/19/2026|01/26/2026"), ("=ROW()*2", "4|6"),
    ],
)  # fmt: skip
def test_a_fill_goes_on_with_the_series(start, rest):
    given = start.split("|")
    book = Book(*given).do(e.FillCells, source=f"A1:A{len(given)}", to=f"A1:A{len(given) + 2}")
    assert book.read("A:A")[len(given) :] == rest.split("|")


def test_references_follow_inserts_deletes_moves_and_names():
    book = Book("1", "2", "3", "=SUM(A1:A3)|=A2").do(e.AddSheet, name="Other")
    book.set("A1", "=Sheet1!A4+SUM(Sheet1!A:A)", sheet="Other")
    book.do(e.InsertLines, range="2", lines="rows")
    assert book.read("5", "formulas") == ["=SUM(A1:A4)", "=A3"]
    book.do(e.DeleteLines, range="3:4", lines="rows")
    assert book.read("3", "formulas") == ["=SUM(A1:A2)", "=#REF!"]
    book.do(e.CopyCells, source="A1:A2", to="C5", move=True)
    assert book.read("A3", "formulas") == ["=SUM(C5:C6)"]
    book.do(e.InsertLines, range="A", lines="columns").do(e.RenameSheet, name="Q1 '26 plan")
    moved = "='Q1 ''26 plan'!B3+SUM('Q1 ''26 plan'!B:B)"
    assert (book.read("A1", "formulas", sheet="Other"), book.read("A1", sheet="Other")) == (
        [moved],
        ["2"],
    )
    assert book.do(e.DeleteSheet).read("A1") == ["#REF!"]


def test_a_sort_keeps_rows_whole_with_blanks_last():
    book = Book("Name|Size|Twice", "b|2|=B2*2", "|9|=B3*2", "A|10|=B4*2")
    assert book.do(e.SortRows, range="A:C", by="A").read("C:C") == ["Twice", "20", "4", "18"]
    book.do(e.SortRows, range="A:C", by="A", descending=True)
    assert book.read("C:C") == ["Twice", "4", "20", "18"]


def test_a_filter_hides_rows_from_subtotals_copies_and_deletes():
    book = Book("Kind|Size|=SUBTOTAL(9,B:B)", "x|1", "y|20", "x|300", "x|4000")
    book.do(e.FilterRows, range="A1:B5", column="A", values=["x"])
    book.do(e.FilterRows, range="A1:B5", column="B", condition=">=1 and <1,000")
    assert book.read("C1") == ["301"]
    assert book.do(e.CopyCells, source="B2:B5", to="E8").read("E:E") == ["1", "300"]
    book.do(e.DeleteLines, range="2:5", lines="rows").do(e.FilterRows)
    assert book.read("B:B") == ["Size", "20", "4000"]


def test_a_formula_spills_and_takes_the_format_of_its_amounts():
    book = Book('$1.50|5%|=A1*B1|=A1/A2|=UNIQUE(A1:A3)|=A1:A2&"x"', "$3.00", "$1.50")
    assert book.read("C1:F3") == ["$0.08", "0.5", "1.5", "1.5x", "3", "3x"]


ARRAYS = {
    'SUM(SUMIFS(C:C,B:B,{"a","b"}))': "60",
    'SUM(COUNTIF(B1:B4,{"a","b"}))': "3",
    "SUMPRODUCT(ISNUMBER(MATCH(WEEKDAY(A1:A4),{1,7},0))*C1:C4)": "60",
    'SUMPRODUCT(--ISNUMBER(SEARCH("a",B1:B9)))': "2",
    "SUMPRODUCT(1/COUNTIF(B1:B4,B1:B4))": "3",
    "SUMPRODUCT((MOD(A1:A4,7)<2)*C1:C4)": "60",
    "SUMPRODUCT(ROUND(C1:C4/3,2))": "33.33",
    "SUMPRODUCT((EOMONTH(A1:A9+0,0)=DATE(2026,1,31))*C1:C9)": "30",
    "SUMPRODUCT((MONTH(A1:A500)=2)*(YEAR(A1:A500)>=2026)*C1:C500)": "70",
    'SUMPRODUCT((TEXT(A1:A9,"ddd")="Mon")*C1:C9)': "40",
    'SUMIF(B1:B4,"a",C1)': "40",
    "AVERAGE(IF(C1:C4>10,C1:C4))": "30",
    "MIN(IF(C1:C4>10,C1:C4))": "20",
    "COUNT(IF(C1:C4>10,1))": "3",
    "SMALL(IF(C1:C4>10,C1:C4),2)": "30",
    'XLOOKUP(1,(B1:B4="a")*(C1:C4>10),C1:C4)': "30",
    'VLOOKUP(2,{1,"x";2,"y"},2,FALSE)': "y",
    "SUM(IFS(C1:C4>10,1,TRUE,0))": "3",
    "SUM(LEN(B1:B4))+1E+1-50%": "13.5",
    "IFERROR(#N/A,C1<>C2)": "TRUE",
    "NPV(0.1,C1:C4*2)": "#VALUE!",  # Excel has a figure, but an error is better than a wrong one.
    "C1*1,250": "#ERROR!",
    "C1+C2)*2": "#ERROR!",
    "C1 2": "#ERROR!",
}


def test_arrays_and_blank_dates_work_as_in_excel_and_nothing_is_silently_dropped():
    book = Book("1/3/2026|a|10", "1/4/2026|b|20", "2/7/2026|A|30", "2/9/2026|c|40")
    book.do(e.SetCells, range="E1", rows=[[f"={formula}"] for formula in ARRAYS])
    assert dict(zip(ARRAYS, book.read("E:E"), strict=True)) == ARRAYS


def test_a_sum_stretches_when_its_last_row_is_moved_down():
    book = Book("1", "2", "=SUM(A1:A2)").do(e.CopyCells, source="A2:A3", to="A3", move=True)
    assert book.read("A4", "formulas") == ["=SUM(A1:A3)"]


def test_only_rows_that_repeat_in_every_column_are_removed():
    book = Book("a|1", "A|1", "a|2", "a|1|kept").do(e.RemoveDuplicates, range="A:B")
    assert book.read("A:C") == ["a", "1", "a", "2", "kept"]


def test_runaway_work_is_bounded_or_refused_and_changes_nothing():
    book = Book("ab").set("A2:A60", "=A1&A1").set("E1", "=A59:A60&A59:A60")
    assert [len(text) for text in book.read("A60") + book.read("E:E")] == [500] * 3
    assert book.set("B1", "=" + "(" * 200 + "1").read("B1") == ["#VALUE!"]
    before = book.sheets
    for range, text, why in [
        ("C1:C2000", "=SUM(D1:Z2000)", "may read"),
        ("C1", "=SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(A9,1,A9),1,A9),1,A9)", "may read"),
        ("A:Z", "1", "at most 30,000 cells"),
        ("C1", "=EDATE(1,1E+9)", "out of range"),
    ]:
        with pytest.raises(Refusal, match=why):
            book.set(range, text)
    with pytest.raises(Refusal, match="ends at Z2000"):
        book.do(e.SetCells, range="Z1", rows=[["1", "2"]])
    with pytest.raises(ValidationError, match="rows 1 to 2000"):
        book.set("A2001", "1")
    assert book.sheets == before


RANGES = st.sampled_from(["A1", "B2:C3", "A:A", "2:3", "A1:C4", "C5", "Y1999:Z2000"])
LINES = st.sampled_from(["rows", "columns"])
SHEETS = st.sampled_from(["", "Sheet2"])
EDITS = st.one_of(
    st.builds(kind, workbook=st.just("w1"), sheet=SHEETS, **fields)
    for kind, fields in {
        e.SetCells: {
            "range": st.sampled_from(["A1", "B2:C3"]),
            "rows": st.sampled_from([[["=A1+Sheet2!B2"]], [["x", "3"], [""]], [["1/2/26"]]]),
        },
        e.CopyCells: {"source": RANGES, "to": RANGES, "move": st.booleans()},
        e.FillCells: {"source": st.just("A1:C1"), "to": st.just("A1:C4")},
        e.FormatCells: {"range": RANGES, "bold": st.booleans(), "format": st.just("0.0%")},
        e.InsertLines: {"range": RANGES, "lines": LINES},
        e.DeleteLines: {"range": RANGES, "lines": LINES},
        e.SortRows: {"range": RANGES, "by": st.just("B")},
        e.FilterRows: {"range": RANGES, "column": st.just("A"), "condition": st.just(">1")},
        e.AddSheet: {},
        e.DeleteSheet: {},
    }.items()
)


@settings(max_examples=60)
@given(st.lists(EDITS, max_size=8))
def test_any_edits_are_stored_undone_and_redone_exactly_and_are_no_side_effect(edits):
    book = Book("1|2|=A1+B1", "3|x", "=SUM(A1:A2)")
    versions = [book.sheets]
    for edit in edits:
        try:
            book.world.apply(edit)
        except Refusal:
            continue
        versions += [book.sheets] * (book.sheets != versions[-1])
    assert changes_between(START, book.world) == []
    stored = book.world.state(Office)
    assert World.load(book.world.dump()).state(Office) == stored
    assert [book.do(e.UndoEdit).sheets for _ in versions[1:]] == versions[-2::-1]
    assert [book.do(e.UndoEdit, redo=True).sheets for _ in versions[1:]] == versions[1:]


def test_a_register_opens_whole_and_its_texts_stay_text():
    world = START.after(
        e.AddTransaction(account="card", date=START.today, payee="=1+1", memo="007", amount="-2")
    )
    register = world.ask(e.ListTransactions(account="card"))
    world.apply(e.OpenReport(query="list_transactions", arguments={"account": "card"}))
    world.apply(e.SetCells(workbook="w1", range="H2", rows=[["=SUM(F:F)"]]))
    first = world.ask(e.ReadCells(workbook="w1", range="2")).rows[0]
    assert register.pages > 1
    assert (first.shown["C"], first.shown["E"]) == ("=1+1", "007")
    assert round(first.numbers["H"] * 100) == int(register.total)


@pytest.mark.parametrize("formula", ["=AA1", "=SUM(Z1:AB1)", "=SUM(Y:AA)", "=INDEX(B1:AK1,25)"])
def test_a_reference_past_the_last_column_is_an_error(formula):
    assert Book("1").set("Z1", "7").set("A2", formula).read("A2") == ["#REF!"]
