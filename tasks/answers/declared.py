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

T = TypeVar("T")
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
_FOREIGN = (
    r"[\u00a2-\u00a5\u20a0-\u20c0]|\b(?:[acr]|au|ca|hk|mx|nz|sg?)\$"
    r"|(?<![a-z])(?:eur|gbp|jpy|cad|aud|nzd|chf|cny|rmb|inr|mxn|hkd|euros?|pounds?|sterling|yen"
    r"|yuan|rupees?|pesos?|francs?|(?:canadian|australian) dollars?)(?![a-z])"
)
"""The pattern of a currency that is not the US dollar, in lower case."""
_TURNS = re.compile(
    r"\b(?:no|not|never|n?or|than|against|wrong|incorrect|less|fewer|more|least|most|over|under|above"
    r"|below|down\w*|lower|loss|losses|fall|fell|drop\w*|declin\w+|decreas\w+|negative|minus|plus"
    r"|perhaps|maybe|tops|thereabouts|but|except|exclud\w+|runner|hundreds|dozens|tens)\b|n't\b"
    r"|\b(?:shr[aiu]nk|short(?:fall)?\b|contraction|reduc|trail(?:s|ed)|lag(?:s|ged)|underperf"
    r"|former|fail|dismiss|rumou?r|before:|after:|gain|increas|(?:ris(?:e|es|en)|rose|up|higher)\b)"
    rf"|(?<!gross )(?<!operating )\bprofits?\b(?! margin)|\bcents\b|{_FOREIGN}"
)
"""Words that would make a label or a unit say something else than the value beside it."""

_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12, "basis point": -2, "bp": -2,
    "k": 3, "m": 6, "mm": 6, "mn": 6, "mil": 6, "mln": 6, "b": 9, "bn": 9, "t": 12}  # fmt: skip
_ANY_SCALE = re.compile(rf"(?<![\w'&-])(?:usd)?(?:{'|'.join(_SCALES)})(?:s|usd)?(?![\w'&])")
_LABELS_SCALE = re.compile(
    rf"(?:^|\bin |[($] ?|, |\busd ?|dollars )({'|'.join(_SCALES)})s?"
    r"(?:(?: of)? (?:(?:us |u\.s\. )?dollars|usd|(?:us)?\$))? ?[),:=]"
)
"""A scale that is plainly the value's. A label that has one in any other place is prose."""
_FIGURE = re.compile(
    r"(?:(?:about|approx\.?|approximately|around|roughly|exactly|~|\u2248) ?)?"
    r"(?P<sign>(?:[+(] ?|-|minus |negative )*)(?P<money>(?:us ?)?\$ ?|usd ?)?(?P<inner>[-+(])?"
    r"(?P<digits>\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)\)?"
    rf"(?:,? ?\(?(?:in )?(?:\$|usd )?(?P<scale>{'|'.join(_SCALES)})s?\b)?\)?"
    r" ?(?:(?P<dollars>\(usd|(?:of )?(?:us )?dollars?|usd)|(?P<percent>%|per ?cent(?:age)?|pp)? ?"
    r"(?P<points>points?|pts?)?"
    r"|(?P<things>x|\u00d7|(?:to 1|:1)|day|share|people|staff|[a-z]+[^\Wsu]s))?"
    r"\)?(?:(?: ?/ ?| an? | per )(?:year|yr|share|employee)| annually)?"
)
_MONTHS = [
    re.compile(r"(?:in )?(?P<m>[a-z]{3,})\.?(?: \d\d?)?(?:,| of)?[- ](?P<y>\d{4})"),
    re.compile(r"(?P<y>\d{4})[-/](?P<m>\d\d?)(?:[-/]\d\d)?"),
    re.compile(r"(?P<m>\d\d?)[-/](?:\d\d?/)?(?P<y>\d{4})"),
]
_BETWEEN_NAMES = re.compile(
    r"^\d+[.)]|\b(?:and|the|inc|corp|ltd|segment|\w*llp)\b|'s\b|[^\w?/~]", re.M
)
_LIKE_A_NAME = re.compile(r"[A-Z\d][\w.'-]*(?:,? (?:[A-Z][\w.'-]*|&|and)){0,5}")


class Figure(NamedTuple):
    value: Decimal
    unit: Literal["money", "percent", "plain", "periods", ""]
    """Its unit, if the text gives one."""
    scaled: bool


def read_figure(text: str) -> Figure | None:
    return _declared(text, _figure)


def read_month(text: str) -> Month | None:
    return _declared(text, _month)


def read_names(text: str, spellings: Mapping[str, str]) -> frozenset[str] | None:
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

    return _declared(text, names, lambda label: pattern.search(_name(label)))


def _declared(
    text: str, read: Callable[[str], T | None], rival: Callable[[str], object] = lambda _: None
) -> T | None:
    before, *marked = _MARKER.split(text.replace("</answer>", ""))
    # A second marker is a second guess, unless it only wraps the first one's value.
    if len(marked := [part for part in map(_plain, marked) if part.strip("$")]) > 1:
        return None
    bare = marked[0] if marked else _plain(before)
    if (value := read(bare)) is not None or not (label := _LABEL.match(bare)):
        return value
    if _TURNS.search(label[0].lower()) or rival(label[0]):
        return None
    value = read(bare := bare[label.end() :])
    scales = _ANY_SCALE.findall(label[0].lower())
    if not scales or not isinstance(value, Figure) or value.scaled:
        return value
    scale = _LABELS_SCALE.search(label[0].lower())
    return read(f"{bare} {scale[1]}") if scale and not scales[1:] else None


def _plain(text: str) -> str:
    """Returns a text without its markup, blank lines and closing full stop."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).replace("\n- ", "\n")
    lines = (_MARKUP.sub("", line.strip().rstrip(".!")).split() for line in text.splitlines())
    return "\n".join(" ".join(line).rstrip(".!") for line in lines if line).strip("' ")


def _name(text: str) -> str:
    return text.translate(_DASHES).casefold().replace("&", "and").rstrip(".")


def _figure(text: str) -> Figure | None:
    text = text.lower() if re.search(r"\d", text) else _in_digits(text.lower(), "en", threshold=0)
    if not (found := _FIGURE.fullmatch(text)) or _TURNS.search(found["things"] or ""):
        return None
    signs, scale = found["sign"] + (found["inner"] or ""), found["scale"] or ""
    money = found["money"] or found["dollars"]
    percent = found["percent"] or found["points"] or _SCALES.get(scale) == -2
    if text.count("(") != text.count(")") or (money and (percent or found["things"])):
        return None
    value = Decimal(re.sub("[, ]", "", found["digits"])).scaleb(_SCALES.get(scale, 0))
    count = "periods" if found["things"] in ("weeks", "months", "quarters", "years") else "plain"
    unit = "money" if money else "percent" if percent else count if found["things"] else ""
    return Figure(-value if signs and "+" not in signs else value, unit, bool(scale))


def _month(text: str) -> Month | None:
    for found in filter(None, (spelling.fullmatch(text.lower()) for spelling in _MONTHS)):
        for number, name in enumerate(MONTH_NAMES, 1):
            if name.lower().startswith(found["m"]) or found["m"].lstrip("0") == str(number):
                return Month(f"{found['y']}-{number:02}")
    return None
