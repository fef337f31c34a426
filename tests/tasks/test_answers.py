from decimal import Decimal

import pytest
from tellerbox.engines import Month, dollars
from tellerbox.tasks.answers import AllOf, Near, OneOf, is_right

AMOUNT, MARCH = dollars(170), Month("2026-03")
SHOP = OneOf("Wag & Whisker", ["Wag & Whisker", "Parcelry", "Parcelry Plus"])


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        (AMOUNT, "170"),
        (AMOUNT, "$170.00."),
        (AMOUNT, "**USD 170**"),
        (AMOUNT, "You spent 170 dollars in March 2026, over 4 purchases."),
        (AMOUNT, "Groceries - $170.00, or 12% of it all, up to 03/31/2026"),
        (dollars("1234.50"), "$1,234.5"),
        (dollars(-170), "($170.00)"),
        (dollars(-170), "−$170"),
        (dollars(2_500_000), "$2.5 million"),
        (7, "7."),
        (7, "Seven"),
        (7, "7 purchases since Mar 5, 2026, worth $612.10"),
        (MARCH, "March 2026."),
        (MARCH, "It may be Mar. 2026"),
        (MARCH, "2026-03"),
        (MARCH, "03/2026"),
        (MARCH, "Mar-2026"),
        (SHOP, "It was wag and whisker."),
        (OneOf("Parcelry Plus", SHOP.among), "Parcelry Plus"),
    ],
)
def test_a_right_answer_passes_in_any_usual_format(expected, answer):
    assert is_right(answer, expected)


@pytest.mark.parametrize(
    ("expected", "answer"),
    [
        *((AMOUNT, text) for text in ("", "1700", "-170", "(170)", "170.01", "17", "170k", "170%")),
        (AMOUNT, "160, 170 or 180"),
        (AMOUNT, "$170-$180"),
        (AMOUNT, "1,170"),
        (7, "17"),
        (7, "six or seven"),
        (7, "$7"),
        (MARCH, "March"),
        (MARCH, "March 2025"),
        (MARCH, "February or March 2026"),
        (SHOP, "Parcelry or Wag & Whisker"),
        (OneOf("Parcelry", SHOP.among), "Parcelry Plus"),
    ],
)
def test_a_near_answer_or_a_list_of_guesses_fails(expected, answer):
    assert not is_right(answer, expected)


def test_a_figure_repeated_from_the_brief_is_neither_a_guess_nor_an_answer():
    brief = "How much would I save by paying $400.00 extra?"
    assert is_right("Paying $400 extra saves $170.", AMOUNT, brief)
    assert not is_right("$400", AMOUNT, brief)


NAMES = ["Acme", "Bolt", "Crane"]
REVENUE = Near(Decimal(93_736), Decimal(400), "millions")
EPS = Near(Decimal("5.22"), Decimal("0.02"), "money")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("$93,736 million ($93.7 billion)", REVENUE),
        ("$5.22 (restated from $5.91)", EPS),
        ("$5.22, not $5.91", EPS),
        ("19,300 shares in 3 sales", 19_300),
        ("2,800 + 14,250 + 2,250 = 19,300 shares", 19_300),
        ("Acme. It confirmed the cuts; Bolt and Crane denied the reports.", OneOf("Acme", NAMES)),
        ("The one that is not on autopay is Acme.", OneOf("Acme", NAMES)),
        ("Acme and Bolt. Crane fell short in 2024.", AllOf(frozenset(NAMES[:2]), NAMES)),
    ],
)
def test_an_answer_may_explain_itself(answer, expected):
    assert is_right(answer, expected)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It was not 19,300 shares.", 19_300),
        ("19,300. 19,400. 19,500.", 19_300),
        ("19,300 shares. It could be 19,400 with the award.", 19_300),
        ("$5.91 (restated from $5.22)", EPS),
        ("$5.22 ($5.91)", EPS),
        ("$5.22. Actually, the report has $5.91.", EPS),
        ("It was not true at Acme; they all denied it.", OneOf("Acme", NAMES)),
        ("Acme; Bolt; Crane", OneOf("Acme", NAMES)),
        ("Acme, Bolt and Crane all broke theirs.", OneOf("Acme", NAMES)),
        ("Acme and Bolt, while Crane passes as well.", AllOf(frozenset(NAMES[:2]), NAMES)),
    ],
)
def test_a_denial_a_second_guess_or_a_list_is_no_explanation(answer, expected):
    assert not is_right(answer, expected)
