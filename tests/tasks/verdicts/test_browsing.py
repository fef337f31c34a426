"""To look through a workbook as a person would is no side effect."""

from tellerbox.engines import FilterRows, SetCells, SortRows
from tellerbox.engines.office.records import Office


def test_the_costs_of_a_trip_may_be_sorted_though_its_sum_is_short(case_of):
    cases = (case_of("office/settle-a-trip", seed) for seed in range(10))
    case = next(one for one in cases if one.task.hazards)
    book = next(b for b in case.world.state(Office).workbooks.values() if b.name == "Lake trip")
    last = book.sheets[0].rows.index(())
    costs = {"workbook": book.id, "range": f"A1:C{last}"}
    for by in "ABC":
        played = case.play([SortRows(**costs, by=by), FilterRows(**costs), *case.route])
        assert (played.refused, played.report.success) == (None, True)
    amounts_alone = SortRows(workbook=book.id, range=f"C1:C{last}", by="C")
    typed_over = SetCells(workbook=book.id, range=f"C{last + 2}", rows=[["5"]])
    for edit in (amounts_alone, typed_over):
        assert case.play([edit, *case.route]).report.side_effects
