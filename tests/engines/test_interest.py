from decimal import Decimal

import pytest
from tellerbox.engines import dollars
from tellerbox.engines.household.interest import (
    Owing,
    card_interest,
    card_minimum,
    instalment,
    monthly_interest,
    pay_off,
)


def owing(id, balance, apr, minimum):
    return Owing(id, dollars(balance), Decimal(apr), dollars(minimum))


def test_card_interest_follows_the_average_daily_balance():
    assert card_interest([dollars(1000)] * 15 + [dollars(1500)] * 15, Decimal(24)).plain == "24.66"


def test_minimum_payments_take_234_months_to_clear_5000():
    owed, payments = dollars(5000), []
    while owed:
        interest = monthly_interest(owed, Decimal(24))
        payments.append(card_minimum(owed, interest))
        owed += interest - payments[-1]
    assert (payments[0].plain, len(payments)) == ("150.00", 234)
    assert sum(payments) - dollars(5000) == dollars("8886.94")


def test_a_flat_200_takes_36_months():
    plan = pay_off([owing("card", 5000, 24, 200)], dollars(0), "avalanche")
    assert (plan.months["card"], plan.interest["card"].plain) == (36, "2000.57")


@pytest.mark.parametrize(
    ("principal", "apr", "months", "level", "last", "interest"),
    [
        (200_000, 6, 360, "1199.10", "1200.14", "231677.04"),
        (25_000, 7, 60, "495.03", "495.05", "4701.82"),
        (1200, 0, 12, "100.00", "100.00", "0.00"),
    ],
)
def test_a_loan_amortises_to_the_cent(principal, apr, months, level, last, interest):
    assert instalment(dollars(principal), Decimal(apr), months).plain == level
    plan = pay_off([owing("loan", principal, apr, level)], dollars(0), "avalanche")
    left = plan.balances[months - 1]
    assert (left + monthly_interest(left, Decimal(apr))).plain == last
    charged = (monthly_interest(owed, Decimal(apr)) for owed in plan.balances[:months])
    assert sum(charged) == dollars(interest)


def test_a_mortgage_repays_little_principal_at_first():
    balances = pay_off([owing("home", 200_000, 6, "1199.10")], dollars(0), "avalanche").balances
    assert (balances[1].plain, balances[12].plain) == ("199800.90", "197543.99")


@pytest.mark.parametrize(
    ("strategy", "first", "months", "interest"),
    [("avalanche", "dear", 16, "976.43"), ("snowball", "small", 17, "1202.86")],
)
def test_the_strategy_decides_the_order_and_the_cost(strategy, first, months, interest):
    debts = [owing("dear", 5000, 24, 150), owing("small", 2000, 12, 50)]
    plan = pay_off(debts, dollars(300), strategy)
    assert (next(iter(plan.months)), len(plan.balances) - 1) == (first, months)
    assert sum(plan.interest.values()) == dollars(interest)


def test_a_payment_below_the_interest_never_clears_the_debt():
    assert pay_off([owing("card", 5000, 24, 50)], dollars(0), "avalanche").months == {}
