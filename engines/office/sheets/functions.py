"""The functions that a formula may call, and the form of it that is safe to evaluate.

IronCalc has others, which read the wall clock or chance, or do work that nothing bounds.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from .ranges import LAST_ROW
from .references import QUOTED, Reference, references, rewritten

LONGEST_TEXT, DEEPEST = 500, 64
DEPTH, TODAY = "\0", "\1"
"""Stand-ins for the last row that a whole column needs, and for the simulated date."""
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
_TOKEN = re.compile(rf"{QUOTED}|'(?:[^']|'')+'!|[\w.]*\s*\(|[\w.]+|\S")
_JOINS_TEXT = frozenset({"&", "CONCAT(", "CONCATENATE(", "SUBSTITUTE(", "TEXT(", "TEXTJOIN("})


@dataclass(frozen=True)
class Runnable:
    """A formula as it is evaluated, with `DEPTH` and `TODAY` still to be put in."""

    text: str
    fault: str
    """Why it is not evaluated, if it is not."""
    reads: int
    """The cells in its bounded ranges, times what `SUBSTITUTE` may multiply their text by."""
    columns: int
    """Likewise, the whole columns that it reads."""


def _tokens(formula: str) -> list[str]:
    found = _TOKEN.findall(formula)
    return [token if token[0] in "\"'" else "".join(token.upper().split()) for token in found]


def tidied(formula: str) -> str:
    """Returns a formula with its functions and references in capitals, and its brackets closed."""
    tokens = _tokens(formula)
    unclosed = sum(token[-1] == "(" and token[0] != '"' for token in tokens) - tokens.count(")")
    called = (f"{name}(" for name in FUNCTIONS)
    names = {*called, "TRUE", "FALSE"}.intersection(tokens)
    upper = _TOKEN.sub(
        lambda one: name if (name := _tokens(one[0])[0]) in names else one[0], formula
    )
    return rewritten(upper.strip(), lambda reference: reference) + ")" * unclosed


def _growth(tokens: list[str]) -> tuple[int, int]:
    """Returns how many times longer its substitutions can make a text, and its deepest nesting."""
    growth, deepest, calls = 1, 0, list[list[str]]()
    for at, token in enumerate(tokens):
        if token[-1] in "({" and token[0] != '"':
            calls.append([token])
            deepest = max(deepest, len(calls))
        elif token in ")}" and calls:
            calls.pop()
        elif token == "," and calls:
            calls[-1].append(token)
            if calls[-1] == ["SUBSTITUTE(", ",", ","]:
                new, after, *_ = *tokens[at + 1 : at + 3], "", ""
                is_literal = new.startswith('"') and after in ",)"
                growth *= max(len(new) - 2, 1) if is_literal else LONGEST_TEXT
    return growth, deepest


def _bounded(reference: Reference) -> str:
    if reference.marks[0] is not None and reference.marks[1] is not None:
        return str(reference)
    whole = str(Reference(reference.sheet, reference.range, ("", "", "", ""), False))
    return whole.removesuffix(str(LAST_ROW)) + DEPTH if reference.marks[0] is None else whole


@lru_cache(maxsize=50_000)
def runnable(formula: str) -> Runnable:
    tokens = _tokens(formula)
    called = [token[:-1] for token in tokens if token[-1] == "(" and token[0] not in '"(']
    growth, deepest = _growth(tokens)
    if unknown := [name for name in called if name not in FUNCTIONS]:
        return Runnable("=#NAME?", f"There is no function {unknown[0]}.", 0, 0)
    if deepest > DEEPEST:
        return Runnable("=#VALUE!", f"Brackets go at most {DEEPEST} deep.", 0, 0)
    text = rewritten(formula[1:], _bounded)
    # Only a filter hides rows, and Excel leaves those out of every subtotal.
    text = re.sub(rf"({QUOTED})|(SUBTOTAL\( *)(\d\d?)\b|TODAY\( *\)", _simulated, text)
    if _JOINS_TEXT.intersection(tokens):
        text = f"LET(whole,{text},IF(ISTEXT(whole),LEFT(whole,{LONGEST_TEXT}),whole))"
    read = references(formula)
    cells = sum(len(r.range.rows) * len(r.range.columns) for r in read if r.marks[0] is not None)
    columns = sum(len(r.range.columns) for r in read if r.marks[0] is None)
    return Runnable(f"={text}", "", (cells + 1) * growth, columns * growth)


def _simulated(found: re.Match[str]) -> str:
    return found[1] or (f"{found[2]}{int(found[3]) + 100}" if found[2] else TODAY)
