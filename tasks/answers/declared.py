"""Readers of the one value that a text declares. They never see the key, and never read prose.

A text declares a value by being only that value, label and markup aside, or by ending with a marked
final answer. For any other text a reader returns None.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Literal, NamedTuple, TypeVar, cast

import text_to_num  # pyright: ignore[reportMissingTypeStubs]

from ...engines import Month
from ...engines.dates import MONTH_NAMES
from .labels import is_label, is_unit

T = TypeVar("T")
Kind = Literal["money", "percent", "plain", "periods", ""]
_in_digits = cast("Callable[..., str]", text_to_num.alpha2digit)  # pyright: ignore[reportUnknownMemberType]

_DASHES = str.maketrans("\u2010\u2012\u2013\u2014\u2212\u2018\u2019\u201c\u201d", "-----''\"\"")
_MARKUP = re.compile(r"\\(?:text\w*|math\w*|[()\[\],;!])|\\(?=[$%& ]|ti)|[*_`\"#{}]|^> |^\$\$|\$+$")
_MARKER = re.compile(
    r"\\boxed\b|<answer>"
    r"|(?:^|(?<=[.!] ))[*_#>{\" -]{0,9}(?:(?:so|the|my|final)[, ]+){0,3}"
    r"answer[*_\" ]{0,9}(?::|is\b:?|$)",
    re.I | re.M,
)
_LABEL = re.compile(r"(?:[^\d:=?!\n]|\b(?:fy|q)?(?:20\d\d|(?<=[yq])\d\d?)\b){1,70}[:=]\s*", re.I)

_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "basis point": -2, "bp": -2,
    "k": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mln": 6, "b": 9, "bn": 9, "bil": 9, "bln": 9,
    "t": 12}  # fmt: skip
_SCALE = re.compile(rf"(?:\b(?=[a-z]{{2}})|^|[($]|usd |\bin )({'|'.join(_SCALES)})s?(?![\w'&-])")
_FIGURE = re.compile(
    r"(?:(?:about|approx\.?|approximately|around|roughly|exactly|~|\u2248) ?)?(?!\+-)"
    r"(?P<sign>(?:[+(] ?|-|minus |negative )*)(?P<money>(?:us ?)?\$ ?|usd ?)?(?P<inner>[-+(])?"
    r"(?P<digits>\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)\)?,? ?"
    r"(?P<unit>[a-z%$(),./\u00d7]*(?: [a-z%$(),./]+){0,4})"
)
_UNITS: dict[Kind, str] = {
    "money": r"\$|\b(?:dollars?|usd)\b",
    "percent": r"%|\b(?:per ?cent(?:age)?|pct|ppt?|bps?)\b",
    "periods": r"^(?:week|month|quarter|year)s\b",
    "plain": r"^(?:x|\u00d7|(?:time|day|share|employee)s?|people|staff)(?!\w)",
}
_MONTHS = [
    re.compile(r"(?:in |\d\d? )?(?P<m>[a-z]{3,})\.?(?: \d\w{0,3})?(?:,| of)?[-/ ](?P<y>\d{4})"),
    re.compile(r"(?P<y>\d{4})[-/](?P<m>\d\d?)(?:[-/]\d\d)?"),
    re.compile(r"(?P<m>\d\d?)[-/](?:\d\d?/)?(?P<y>\d{4})"),
]
_BETWEEN_NAMES = re.compile(
    r"^\d+[.)]|\b(?:and|both|the|inc|co|corp|corporation|ltd|segment|\w*llp)\b|'s\b"
    r"|[\s,;.:()\[\]'$+|\u2022-]",
    re.M,
)
_LIKE_A_NAME = re.compile(r"[A-Z\d][\w.'-]*(?:,? (?:[A-Z][\w.'-]*|&|and)){0,5}")


class Figure(NamedTuple):
    value: Decimal
    unit: Kind
    scaled: bool


def read_figure(text: str, question: str | None = "") -> Figure | None:
    return _declared(text, lambda bare: _figure(bare, question), question)


def read_month(text: str, question: str | None = "") -> Month | None:
    return _declared(text, _month, question)


def read_names(
    text: str, spellings: Mapping[str, str], question: str | None = ""
) -> frozenset[str] | None:
    """Returns the names that a text lists. A lone name outside `spellings` stands for itself."""
    known = {_name(spelling): name for spelling, name in spellings.items()}
    ways = "|".join(map(re.escape, sorted(known, key=len, reverse=True))) or "(?!)"
    pattern = re.compile(rf"(?<!\w)(?:{ways})(?!\w)")
    words = {word for way in known for word in way.split()}

    def names(bare: str) -> frozenset[str] | None:
        if words.isdisjoint(_name(_plain(text)).split()) and not pattern.search(_name(text)):
            return frozenset([_name(bare)]) if _LIKE_A_NAME.fullmatch(bare) else None
        found = frozenset(known[way] for way in pattern.findall(_name(bare)))
        rest = _BETWEEN_NAMES.sub("", pattern.sub(" ", _name(re.sub(r"\(C[A-Z]O\)", "", bare))))
        return None if rest else found or None

    return _declared(text, names, question, lambda label: pattern.search(_name(label)))


def _declared(
    text: str,
    read: Callable[[str], T | None],
    question: str | None,
    rival: Callable[[str], object] = lambda _: None,
) -> T | None:
    before, *marked = _MARKER.split(text.replace("</answer>", ""))
    # A second marker is a second guess, unless it only wraps the first one's value.
    if len(marked := [part for part in map(_plain, marked) if part.strip("$")]) > 1:
        return None
    bare = marked[0] if marked else _plain(before)
    if (value := read(bare)) is not None:
        return value
    # Words in a last bracket are a label too.
    bare = re.sub(r"^(?:(.{1,70})[:=] ?)?(.{1,70}) \(([^()]{1,70})\)$", r"\1 (\3): \2", bare)
    if not (label := _LABEL.match(bare)) or not is_label(label[0], question) or rival(label[0]):
        return None
    value, scales = read(bare := bare[label.end() :]), _SCALE.findall(f" {label[0]}".lower())
    is_unscaled = isinstance(value, Figure) and not value.scaled
    return read(" ".join([bare, *scales])) if is_unscaled else value


def _plain(text: str) -> str:
    """Returns a text without its markup, blank lines and closing full stop."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).replace("\n- ", "\n")
    text = re.sub(r"(?m)^ ?\$([^$\n]+)\$\.?$", r"\1", text)  # A line of TeX.
    lines = (_MARKUP.sub("", line.strip().rstrip(".!")).split() for line in text.splitlines())
    return "\n".join(" ".join(line).rstrip(".!") for line in lines if line).strip("' ")


def _name(text: str) -> str:
    return text.translate(_DASHES).casefold().replace("&", "and").rstrip(".")


def _figure(text: str, question: str | None) -> Figure | None:
    text = re.sub(r" ?(?:to (?:one|1(?:\.0+)?)|:1)$", "x", text.lower())
    found = _FIGURE.fullmatch(
        text if re.search(r"\d", text) else _in_digits(text, "en", threshold=0)
    )
    if not found or not is_unit(found["unit"], question) or text.count("(") != text.count(")"):
        return None
    signs, scales = found["sign"] + (found["inner"] or ""), _SCALE.findall(found["unit"])
    words = "$" * bool(found["money"]) + re.sub(r"^(?:\w+ion|thousand)s? ?", "", found["unit"])
    units: list[Kind] = [unit for unit, pattern in _UNITS.items() if re.search(pattern, words)]
    if scales[1:] or {"money", "percent"} <= {*units}:
        return None
    value = Decimal(re.sub("[, ]", "", found["digits"])).scaleb(
        sum(map(_SCALES.__getitem__, scales))
    )
    unit = units[0] if units else ""
    return Figure(-value if signs and "+" not in signs else value, unit, bool(scales))


def _month(text: str) -> Month | None:
    for found in filter(None, (spelling.fullmatch(text.lower()) for spelling in _MONTHS)):
        for number, name in enumerate(MONTH_NAMES, 1):
            if name.lower().startswith(found["m"]) or found["m"].lstrip("0") == str(number):
                return Month(f"{found['y']}-{number:02}")
    return None
