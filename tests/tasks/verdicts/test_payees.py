"""Two payees may be merged either way, if the right name is left."""

from tellerbox.engines import EditPayee, ListPayees, MergePayees, NextTradingDay


def test_to_merge_the_other_way_and_rename_passes(case_of):
    case = case_of("budget/merge-duplicate-payee", 1001)
    usual, payees = case.route[-1], case.world.household.payees
    merge = MergePayees(payee=usual.into, into=usual.payee)
    rename = EditPayee(payee=usual.payee, name=payees[usual.into].name)
    one, other = (
        [(row.name, row.category, row.total) for row in world.ask(ListPayees())]
        for world in (case.world.after(usual), case.world.after(merge, rename))
    )
    assert one == other
    played = case.play([merge, rename, NextTradingDay()], paid="progress")
    assert played.report.success and min(played.rewards) >= 0

    half = case.play([merge]).report
    assert (half.progress, len(half.side_effects)) == (0, 1)
    assert len(case.play([merge, NextTradingDay(), rename]).report.side_effects) == 1
    assert not case.play([merge, EditPayee(payee=usual.payee, name="Shop")]).report.success
    third = next(id for id in payees if id not in (usual.payee, usual.into))
    assert case.play(
        [merge, rename, MergePayees(payee=third, into=usual.payee)]
    ).report.side_effects
