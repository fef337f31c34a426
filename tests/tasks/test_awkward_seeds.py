"""Households that leave a template little to build on."""

from tellerbox.engines import GetBudget


def test_a_tie_between_charges_of_one_payee_still_has_one_answer(case_of):
    case = case_of("budget/largest-card-charge", 21)
    first, second, *_ = case.world.ask(case.route[0]).transactions
    assert (first.amount, first.payee) == (second.amount, second.payee)
    assert case.play(case.route).report.answer == first.payee


def test_a_household_that_seldom_eats_out_still_has_five_meals_to_file(case_of):
    case = case_of("budget/categorize-in-bulk", 574)
    report = case.play(case.route).report
    assert (report.success, len(report.changes)) == (True, 5)


def test_only_the_duplicate_repeats_an_amount_of_the_banks(case_of):
    for seed in (0, 58):
        case = case_of("budget/delete-duplicate", seed)
        rows = list(case.world.ledger.touching("card"))
        banks = {row.amount for row in rows if row.kind != "manual"}
        repeats = [row.id for row in rows if row.kind == "manual" and row.amount in banks]
        assert repeats == case.route[0].transactions


def test_a_year_of_milestones_does_not_start_overassigned(case_of):
    assert case_of("budget/multi-goal", 1).world.ask(GetBudget()).to_budget >= 0
