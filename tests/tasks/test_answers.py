"""An answer is right, wrong or unclear, and only a declared value is ever either of the first."""

import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tellerbox.engines import Month, dollars
from tellerbox.tasks.answers.expected import AllOf, Near, OneOf, is_right, read_value

LABELLED = Path(__file__).parents[3] / "shared/data/answers.jsonl"
SHOPS = ["Wag & Whisker", "Parcelry", "Parcelry Plus"]
NAMES = {
    "BRVM": "BRVM",
    "Bravimar Medical": "BRVM",
    "Bravimar": "BRVM",
    "KVRV": "KVRV",
    "ACME": "ACME",
}
QUESTION = (
    "In May, how many months a year of sales, revenue, income before taxes or gross profit came"
    " from Europe?"
)
CASES = [
    # What is expected; then right answers, wrong ones, and those that declare no value.
    (
        dollars(170),
        ["170", "$170.00.", "**USD 170**", "170 dollars", "Total: $170", '{"answer": 170}',
         "US$170", "170 (USD)", "### Answer\n170",
         "May 2026 total = $170", "I added them up.\n\nAnswer: $170", r"So it is $\boxed{\$170}$.",
         "It is 160 or 180. The final answer is **$170**.", "<answer>170</answer>", "$0.17k",
         "Answer:\n- $170", r"Therefore, the answer is $\$170$.", "$170 ($)", "170$"],
        ["1700", "-170", "(170)", "170.01", "170k", "170%", "1,170", "170 shares", "Answer: 180"],
        ["", "160, 170 or 180", "$170-$180", "You spent $170.", "More than $170", "Not: 170",
         "Answer: 170\nAnswer: 180", "Answer: 170. Sorry, it is 180.",
         r"\boxed{170} or \boxed{180}",
         "I doubt that the answer is 170", "Wrong answer: 170", "170 cents", "170 [B]",
         "The answer is\u2014$170", "180: 170", "(170", "170?", "It isn't: $170"],
    ),
    (
        dollars("573.74"),
        ["Change: $573.74", "Gross profit: 573.74", "Europe: $573.74", "Total (US$): 573.74"],
        [],
        ["€573.74", "£573.74", "¥573.74", "EUR 573.74", "573.74 euros", "C$573.74", "€ 573.74",
         "Total (EUR): 573.74", "In pounds: $573.74", "Amount (€): 573.74", "In cents: 573.74",
         "Gain: $573.74", "Increase = 573.74", "It rises by: $573.74",
         "Up: $573.74", "Loss: $573.74"],
    ),
    (dollars("2340.50"), [r"\boxed{2{,}340.50}", "$2,340.5", "2 340.50"], ["2340"], ["2.340,50"]),
    (dollars(-170), ["($170.00)", "\u2011170", "−$170", "$-170", "$(170)", "minus 170"],
     ["170"], ["$170 less"]),
    (
        18,
        ["18", "Eighteen.", "18 purchases", "18 people", "Count: 18", "18 months", "18 staff",
         "**Answer:** $18$", "The answer is **$18$** purchases.", r"$\boxed{18}$ purchases",
         "Count: $18$", "$$18$$", "$ 18 $"],
        ["17", "$18", "18%", "eighty", "one hundred and eighteen"],
        ["fewer than 18", "18 or so", "18 fewer", "18 plus", "18 perhaps", "seventeen eighteen",
         "= ".join(f"{n}. " for n in range(12, 25)) + "by my count", "17\n18", "18 hundreds",
         "1*8", "18*1"],
    ),
    (
        Month("2026-03"),
        ["March 2026.", "Mar. 2026", "2026-03", "03/2026", "Mar-2026", "March of 2026",
         "In March, 2026", r"\boxed{March\ 2026}"],
        ["March 2025", "2026-04"],
        ["March", "February or March 2026", "2026-13", "It may be March 2026", "03-04/2026",
         "2026-03/04"],
    ),
    (
        Near(Decimal(1200), Decimal(6), "millions"),
        ["$1.2B", "1,200 million", "1204", "$1,200,000,000", "About USD 1.2bn",
         "$1,200 (in millions)", "1,200 (USD millions)",
         r"\boxed{1.2} billion", "$1,200 million a year", "Revenue (FY2023): $1.2 billion",
         "one billion two hundred million dollars", "Sales (in billions): 1.2", "Sales ($B): 1.2",
         "Sales (thousands): 1,200,000", "Sales ($ millions): $1,200 million", "1,200 mln",
         "Income before taxes: 1,200", "Firm's: 1200", "Revenue (billions of USD): 1.2",
         "Amount (billions of US dollars): 1.2", "Amount ($ billions, FY2024): 1.2",
         "Amount in thousands of USD: 1,200,000"],
        ["Amount in thousands of USD: 1200", "Amount (billions of USD): 1200",
         "Sales (USD bn): 1200", "In billions: 1200 USD",
         "Sales (in billions): 1,200", "In thousands: 1200",
         "1.2", "$1.2M", "1207", "-1200", "$1,200 thousand", "$1,200 billion"],
        ["$1.2B or $1.3B", "Operating loss: $1.2B", "Originally $1.2B, since restated to $1.3B",
         "Billions lost in the year: 1200",
         "In thousands, of billions: 1200"],
    ),
    (
        Near(Decimal("-12.5"), Decimal("0.1"), "percent"),
        ["-12.5%", "(12.5)", "(12.45%)", "(12.5)%", "-12.5 pp", "−12.5 percentage points",
         "-12.5 per cent", "-1,250 bps", "-1,250 basis points",
         "The margin fell.\nAnswer: -12.5%", r"$\boxed{-12.5\%}$"],
        ["12.5%", "+12.5%", "(+12.5%)", "-0.125", "-12.7%", "-$12.50"],
        ["It fell 12.5%", "12.5% lower", "Decline: 12.5%", "-12.5% voted against", "- 12.5%",
         "Answer:\n\u2212 12.5%",
         "Shrank by: 12.5%", "Shortfall: 12.5", "Trails the median by: 12.5", "Reduction: 12.5%"],
    ),
    (Near(Decimal("8.12"), Decimal("0.2"), "plain"), ["8.1x", "8.1 days", "8.1×",
         r"\boxed{8.1\times}"], ["81", "8.1%", "8.1 months"], []),
    (
        OneOf("Wag & Whisker", SHOPS),
        ["wag and whisker", "_Wag & Whisker_", "Payee: Wag & Whisker.", "Wag & Whisker (CFO)"],
        ["Parcelry", "Corner Books"],
        ["Parcelry or Wag & Whisker", "Parcelry, Wag & Whisker", "Not Wag & Whisker", "Whisker",
         "Parcelry, then: Wag & Whisker", "Anyone but: Wag & Whisker"],
    ),
    (OneOf("Parcelry", SHOPS), ["Parcelry"], ["Parcelry Plus"], []),
    (
        OneOf("BRVM", NAMES),
        ["brvm", "Bravimar Medical (BRVM)", "Bravimar Medical, Inc.", "KVRV missed. Answer: BRVM"],
        ["KVRV", "BRVMX"],
        ["BRVM/KVRV", "BRVM was in compliance. KVRV broke its covenant", "Bravimar: 8.4", "BRVM?"],
    ),
    (
        AllOf(frozenset({"BRVM", "KVRV"}), NAMES),
        ["KVRV and Bravimar", "1. **KVRV**\n2. Bravimar Medical (BRVM)", "- BRVM\n- KVRV",
         '["BRVM", "KVRV"]'],
        ["BRVM", "None", "BRVM, KVRV, ACME"],
        ["BRVM or KVRV", "BRVM and KVRV. ACME qualifies as well.", "BRVM, not KVRV",
         "BRVM, ~~KVRV~~", "Failed: BRVM, KVRV"],
    ),
]  # fmt: skip


def verdict(
    text,
    expected,
    question=QUESTION,
):
    value = read_value(text, expected, question)
    return None if value is None else is_right(text, expected, question)


@pytest.mark.parametrize(
    ("expected", "right", "wrong", "unclear"), CASES, ids=lambda v: str(v)[:12]
)
def test_only_a_declared_value_is_graded(expected, right, wrong, unclear):
    wanted = dict.fromkeys(right, True) | dict.fromkeys(wrong, False) | dict.fromkeys(unclear)
    assert {text: verdict(text, expected) for text in wanted} == wanted


@pytest.mark.parametrize(
    ("expected", "question", "right", "unclear"),
    [
        (
            dollars(170),
            "What is the minimum monthly payment on my Meridale card?",
            ["Minimum: $170", "Meridale card, total: 170", "$170/month", "$170 total"],
            ["Maximum: 170", "Half of: 170", "Nowhere near: 170", "x >= 170", "170 bucks", "+-170"],
        ),
        (
            18,
            "How many lunches did I buy?",
            ["18 lunches", "Lunches: 18", "18 purchases"],
            ["18 months", "18 per month", "18 pairs", "18 upwards", "Minimum: 18"],
        ),
        (
            Near(Decimal("-12.5"), Decimal("0.1"), "percent"),
            "By how much did guidance change? A cut is negative.",
            ["Guidance change: -12.5 pct", r"$-12.5\%$"],
            ["Cut: 12.5%", "Slump: 12.5%", "▼: 12.5%"],
        ),
        (dollars(170), "What would my loss be?", ["Loss: $170"], ["Gain: $170", "No loss: $170"]),
        (
            Near(Decimal("7.75"), Decimal("0.1"), "percent"),
            "How much faster did GLVT grow? If it was slower, the answer is negative.",
            ["GLVT growth gap: 7.75%", "7.75 (%)"],
            ["Slower: 7.75%", "7.75% slower", "7.75% (slower)"],
        ),
        (
            Near(Decimal("1038.7"), Decimal(5), "millions"),
            "Give the midpoint of the one-off gain, before tax.",
            ["1,038.7 ($ millions)", "1,038.7 (in millions of USD)", "1,038.7 million U.S. dollars",
             r"$\boxed{1038.7}$ million", "One-off gain: $1,038.7 million (before tax)"],
            ["1,038.7 million euros", "1,038.7 million (after tax)", "1,038.7 million billion"],
        ),
        (
            Near(Decimal("1.61"), Decimal("0.02"), "plain"),
            "What is the leverage?",
            ["1.610x EBITDA", "1.610 times EBITDA", "1.610 to one", "1.610 to 1.00", "1.61:1",
             "1.61 points", "1.61 pts", "1.61x (reported basis)"],
            ["1.61 to two", "1.61+"],
        ),
        (
            dollars("3.90"),
            "Give the split-adjusted earnings per share for fiscal 2025.",
            ["3.90 EPS", "3.90 earnings per share", "$3.90 (fiscal 2025)", "3.90 (FY2025)",
             "$3.90 (split-adjusted)", "EPS: $3.90 (FY25 earnings per share, split-adjusted)"],
            ["$3.90 net cash", "Net cash: $3.90", "$3.90 (4.10)"],
        ),
        (dollars(170), "What do I save?", ["Saved: 170", "Savings: $170"],
         ["$170/day", "Income: $170", "170-"]),
        (
            dollars(170),
            "What do I lose on $2 million of bond B if its yield rises 45 basis points?",
            ["Bond B: $170"],
            ["$170 (45 bps)", "$17,000 (45 bps)", "For basis points: $17,000", "$170 (B)",
             "On $2 million: 170"],
        ),
        (
            Near(Decimal("-1.74"), Decimal("0.1"), "percent"),
            "Give the gap in percentage points a year, negative if it is slower.",
            ["-1.74 percentage points a year", "-1.74 pts", "-1.74 p.p.", "-1.74% per annum"],
            ["-1.74% a month"],
        ),
        (53, "Give the break-even of QLMX.", ["53 QLMX shares", "Breakeven: 53"], ["53 per year"]),
        (Month("2026-03"), "When?", ["1 March 2026", "March 1st, 2026", "Mar/2026", "2026 March"],
         ["Later: March 2026", "2026", "March 26", "March 2026, April 2026", "9" * 400]),
        (
            OneOf("BRVM", NAMES),
            "Who broke a covenant?",
            ["Broke its covenant: BRVM", "Bravimar Medical Corporation", "Bravimar (ticker: BRVM)"],
            ["Bravima", "Compliant: BRVM", "≠ BRVM", "BRVM ❌", "!BRVM"],
        ),
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_a_label_or_unit_is_plain_or_in_the_questions_words(expected, question, right, unclear):
    wanted = dict.fromkeys(right, True) | dict.fromkeys(unclear)
    assert {text: verdict(text, expected, question) for text in wanted} == wanted


@given(st.lists(st.sampled_from([*"0123456789 ,.:=-$%()\n", " or ", "Answer: ", r"\boxed{", "}"])))
def test_no_text_is_right_for_two_keys(pieces):
    assert sum(is_right("".join(pieces), key) for key in range(-20, 100)) <= 1


@pytest.mark.skipif(not LABELLED.exists(), reason="needs the model-labelled answers")
def test_no_labelled_answer_gets_the_wrong_verdict_and_no_bare_one_is_unclear():
    kinds = {
        "count": lambda value: value,
        "money": lambda value: dollars(value),
        "month": lambda value: Month(value),
        "near": lambda value, tolerance, unit: Near(Decimal(value), Decimal(tolerance), unit),
        "one_of": OneOf,
        "all_of": lambda right, among: AllOf(frozenset(right), among),
    }
    for question in map(json.loads, LABELLED.read_text("utf-8").splitlines()):
        expected = kinds[question["expected"].pop("kind")](**question["expected"])
        for answer in question["answers"]:
            bare = answer["style"] in ("bare", "units", "unicode", "json", "code", "words")
            allowed = {answer["right"]} if bare else {answer["right"], None}
            assert verdict(answer["text"], expected, question["brief"]) in allowed, answer
