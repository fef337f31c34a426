"""Rewrites a formula into one that IronCalc evaluates as Excel would, and counts its work.

IronCalc gives many functions only one value where Excel takes an array, and then may return 0.
So such a call is mapped over its array, and one that cannot be is an error.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from .functions import FUNCTIONS, LONGEST_TEXT, TOKEN, name_in
from .ranges import WHOLE
from .references import BROKEN, Reference, references

DEEPEST = 64
_ALL, _ODD = range(256), range(1, 256, 2)
_OF_NUMBERS = "AVERAGE GEOMEAN MAX MEDIAN MIN PRODUCT STDEV STDEV.P STDEV.S VAR.P VAR.S"
_RANGES = {
    name: frozenset(places)
    for names, places in (
        (
            f"{_OF_NUMBERS} AND COLUMNS CONCAT CORREL COUNT COUNTA COUNTBLANK INTERCEPT OR ROWS",
            _ALL,
        ),
        ("IRR MIRR NPV SLOPE SUBTOTAL SUM SUMPRODUCT TEXTJOIN XIRR XNPV XOR", _ALL),
        ("COUNTIF INDEX LARGE PERCENTILE SMALL", [0]),
        ("HLOOKUP MATCH RANK RANK.EQ VLOOKUP XMATCH", [1]),
        ("LOOKUP XLOOKUP", [1, 2]),
        ("AVERAGEIF SUMIF", [0, 2]),
        ("COUNTIFS", _ALL[::2]),
        ("AVERAGEIFS MAXIFS MINIFS SUMIFS", [0, *_ODD]),
    )
    for name in names.split()
}
"""The arguments that take a whole range. Any other takes one value."""
_GIVES_ARRAYS = {
    "", "CHOOSE", "COLUMN", "FILTER", "IF", "IFERROR", "IFNA", "ROW", "SORT", "SORTBY", "UNIQUE",
}  # fmt: skip
_TAKES_ARRAYS = {
    "AND", "COLUMNS", "COUNTA", "INDEX", "LOOKUP", "MATCH", "OR", "ROWS", "SUM", "SUMPRODUCT",
}  # fmt: skip
_TAKES_NUMBERS = {*_OF_NUMBERS.split(), "LARGE", "SMALL"}
_OF_A_DATE = {"EDATE", "EOMONTH", "MONTH", "TEXT", "WEEKDAY", "YEAR"}
_JOINS_TEXT = re.compile(r"&|CONCAT|SUBSTITUTE|TEXT")


class Runnable(NamedTuple):
    text: str
    fault: str
    """Why it is not evaluated, if it is not."""
    reads: int
    """The cells that it reads, times what `SUBSTITUTE` may multiply their text by."""


class _Term(NamedTuple):
    text: str
    size: int = 1
    """The number of values that it stands for."""
    reads: int = 0
    reference: Reference | None = None


class _Unsupported(Exception):
    """Its arguments are the error that the cell shows, and the reason."""


def _reference(one: Reference, depth: int) -> _Term:
    cells = one.range._replace(bottom=depth) if one.marks[0] is None else one.range
    bounded, size = replace(one, range=cells, marks=("",) * 4), len(cells.rows) * len(cells.columns)
    return _Term(str(bounded), size, size, bounded)


def _numbers_in(array: str) -> str:
    return f"LET(a_,TOCOL({array}),FILTER(a_,MAP(a_,LAMBDA(n_,ISNUMBER(n_)))))"


def _shaped_like(tested: _Term, added: _Term) -> str:
    """Returns the range that begins where one does, and has the shape of another."""
    if not (tested.reference and added.reference):
        return added.text
    (top, left, *_), shape = added.reference.range, tested.reference.range
    cells = shape.moved(top - shape.top, left - shape.left)
    fits = WHOLE.holds(cells)
    return str(replace(added.reference, range=cells, is_cell=False)) if fits else added.text


def _single_call(name: str, texts: list[str]) -> str:
    """Returns a call in which no argument is an array but those that may be."""
    if name in _OF_A_DATE and (name != "TEXT" or re.search("(?i)dd|mm|yy", texts[-1])):
        texts[0] = f"LET(d_,{texts[0]},IF(d_=0,7,d_))"  # A blank is a Saturday in January 1900.
    if name == "SUBTOTAL" and texts[0].isdigit() and int(texts[0]) < 100:
        texts[0] = str(int(texts[0]) + 100)  # Only a filter hides rows, and they never count.
    return f"{name}({','.join(texts)})"


def _call(name: str, given: list[_Term]) -> _Term:
    reads, ranges = sum(term.reads for term in given), _RANGES.get(name, frozenset[int]())
    if name in _GIVES_ARRAYS:
        text, kept = f"{name}({','.join(term.text for term in given)})", given[0].reference
        return _Term(text, max(term.size for term in given), reads, None if name else kept)
    texts, arrays = [term.text for term in given], list[int]()
    if name in ("SUMIF", "AVERAGEIF") and given[2:]:
        texts[2] = _shaped_like(given[0], given[2])
    if name == "XLOOKUP" and len(given) in (3, 4) and given[1].size > 1 and not given[1].reference:
        found = _call("INDEX", [given[2], _call("MATCH", [*given[:2], _Term("0")])])
        return _call("IFNA", [found, given[3]]) if given[3:] else found
    for at, term in enumerate(given):
        if term.size == 1 or (at in ranges and (term.reference or name in _TAKES_ARRAYS)):
            continue
        if at not in ranges:
            arrays.append(at)
            texts[at] = f"x{at}_"
        elif name == "COUNT" and not given[1:]:
            return _Term(f"SUM(MAP({term.text},LAMBDA(n_,ISNUMBER(n_)))*1)", 1, reads)
        elif name in _TAKES_NUMBERS:
            texts[at] = _numbers_in(term.text)
        elif not (term.text[0] == "{" and name.endswith("LOOKUP")):
            raise _Unsupported("#VALUE!", f"{name} needs a range of cells, and not an array.")
    if name == "SUBSTITUTE" and given[2:]:
        reads = (reads + 1) * (len(texts[2]) - 2 or 1 if texts[2][:1] == '"' else LONGEST_TEXT)
    text = _single_call(name, texts)
    if not arrays:
        return _Term(text, 1, reads)
    size, each = max(given[at].size for at in arrays), reads - sum(given[at].size for at in arrays)
    mapped, names = ",".join(given[at].text for at in arrays), ",".join(f"x{at}_" for at in arrays)
    return _Term(f"MAP({mapped},LAMBDA({names},{text}))", size, reads + size * max(each, 1))


def _arguments(tokens: Iterator[re.Match[str]], depth: int, today: int, level: int) -> list[_Term]:
    """Reads terms between commas, up to a closing bracket."""
    if level > DEEPEST:
        raise _Unsupported("#VALUE!", f"Brackets go at most {DEEPEST} deep.")
    arguments, parts = list[_Term](), list[_Term]()
    for found in tokens:
        if (token := found[0]) in (",", ")"):
            text, size = " ".join(p.text for p in parts), max((p.size for p in parts), default=1)
            joined = _Term(text, size, sum(part.reads for part in parts))
            arguments.append(parts[0] if len(parts) == 1 else joined)
            if token == ")":
                return arguments
            parts = []
        elif (name := name_in(token)) is not None:
            if name and name not in FUNCTIONS:
                raise _Unsupported("#NAME?", f"There is no function {name}.")
            given = _arguments(tokens, depth, today, level + 1)
            parts.append(_Term(str(today)) if name == "TODAY" else _call(name, given))
        elif token[0] == "{":
            parts.append(_Term(token, size := len(re.split("[,;]", token)), size))
        elif found["cells"]:
            parts += [_reference(one, depth) for one in references(token)] or [_Term(BROKEN)]
        else:
            parts.append(_Term(token))
    raise _Unsupported("#ERROR!", "A bracket or a quotation mark is not closed.")


@lru_cache(maxsize=50_000)
def runnable(formula: str, depth: int, today: int) -> Runnable:
    """`depth` is the last row that a whole column needs, and `today` the simulated day."""
    tokens = TOKEN.finditer(f"{formula[1:]})")
    try:
        whole, *more = _arguments(tokens, depth, today, 0)
        if more or next(tokens, None):
            raise _Unsupported("#ERROR!", "It has a comma or a bracket too many.")
    except _Unsupported as fault:
        return Runnable(f"={fault.args[0]}", fault.args[1], 0)
    text = f"({whole.text})"  # Without brackets, what follows a whole expression would be ignored.
    if _JOINS_TEXT.search(text):
        text = f"MAP({text},LAMBDA(t_,IF(ISTEXT(t_),LEFT(t_,{LONGEST_TEXT}),t_)))"
    return Runnable(f"={text}", "", whole.reads)
