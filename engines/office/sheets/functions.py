"""The functions that a formula may call, and the tokens of its text.

IronCalc has others, which read the wall clock or chance, or do work that nothing bounds.
"""

import re

from .references import REFERENCE, rewritten

LONGEST_TEXT = 500
GROUPS = {
    "Math": "ABS CEILING EXP FLOOR INT LN LOG LOG10 MOD MROUND POWER PRODUCT QUOTIENT ROUND"
    " ROUNDDOWN ROUNDUP SIGN SQRT SUBTOTAL SUM SUMIF SUMIFS SUMPRODUCT TRUNC",
    "Statistics": "AVERAGE AVERAGEIF AVERAGEIFS CORREL COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS"
    " GEOMEAN INTERCEPT LARGE MAX MAXIFS MEDIAN MIN MINIFS PERCENTILE RANK RANK.EQ SLOPE SMALL"
    " STDEV STDEV.P STDEV.S VAR.P VAR.S",
    "Finance": "EFFECT FV IPMT IRR MIRR NOMINAL NPER NPV PMT PPMT PV RATE RRI SLN SYD XIRR XNPV",
    "Logic": "AND FALSE IF IFERROR IFNA IFS ISBLANK ISERROR ISNA ISNUMBER ISTEXT N NA NOT OR"
    " SWITCH TRUE XOR",
    "Lookup": "CHOOSE COLUMN COLUMNS FILTER HLOOKUP INDEX LOOKUP MATCH ROW ROWS SORT SORTBY UNIQUE"
    " VLOOKUP XLOOKUP XMATCH",
    "Dates": "DATE DATEDIF DATEVALUE DAY DAYS DAYS360 EDATE EOMONTH MONTH TODAY WEEKDAY YEAR"
    " YEARFRAC",
    "Text": "CONCAT CONCATENATE EXACT FIND LEFT LEN LOWER MID PROPER RIGHT SEARCH SUBSTITUTE TEXT"
    " TEXTJOIN TRIM UPPER VALUE",
}
FUNCTIONS = frozenset(" ".join(GROUPS.values()).split())
TOKEN = re.compile(
    rf"{REFERENCE.pattern}|\{{[^}}]*\}}|(?:[A-Z][\w.]*\s*)?\(|#[A-Z/0]+[!?]?"
    r"|[\d.]+E[-+]\d+|[\w.]+|[<>=]+|\S",
    re.IGNORECASE,
)


def name_in(token: str) -> str | None:
    """Returns the function that a token calls, which is empty for a plain bracket."""
    return token[:-1].strip().upper() if token[-1] == "(" and token[0] != '"' else None


def tidied(formula: str) -> str:
    """Returns a formula with its functions and references in capitals, and its brackets closed."""

    def capitals(found: re.Match[str]) -> str:
        if (name := name_in(found[0])) in FUNCTIONS:
            return f"{name}("
        return found[0].upper() if found[0].upper() in ("TRUE", "FALSE") else found[0]

    tokens = [found[0] for found in TOKEN.finditer(formula)]
    unclosed = sum(name_in(token) is not None for token in tokens) - tokens.count(")")
    return rewritten(TOKEN.sub(capitals, formula), lambda reference: reference) + ")" * unclosed
