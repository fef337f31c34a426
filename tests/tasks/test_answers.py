import pytest
from tellerbox.engines import Month, dollars
from tellerbox.tasks import OneOf
from tellerbox.tasks.answers import is_right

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
