"""The words that may stand beside a value. Where the question is None, only bounds may not."""

import re

from ...engines.dates import MONTH_NAMES

_PLAIN = """a actual all amount an and annual answer approx approximate are as at average b balance
basis bil billion bln bn bp by calculated cash cent change charge company computed correct count
current date day difference diluted dollar during earning ebitda employee end eps estimate estimated
exact figure final firm fiscal flow for from fy gap gross growth guidance head headcount in income
interest is it item job k last latest left m margin median midpoint mil million mln mm mn my n name
net new number of on operating overall p paid payee payment pct people per percent percentage point
position pp ppt price pt purchase q quantity quarter rate ratio remaining reported result return
revenue revision rounded s sale saved segment share so spending spent staff stock sum symbol t the
thousand ticker time to total transaction trillion u usd value was worker x year yr"""
_BOUNDS = re.compile(
    r"\b(?:no(?!\.)|not|never|n?or|than|against|wrong|incorrect|less|fewer|more|least|most|over"
    r"|under|but|above|below|negative|minus|plus|except|(?<!per )cents?|before:|after:)(?!\w)|n't"
    r"|\b(?:exclud|former|fail|dismiss|rumou?r|[a-z]\$|net cash(?! \w))"
    r"|[^\w\s,.:=()\[\]'&$%/\u00d7+-]"
)
_RATE = r"(?:\b(?:per|an?|each) {0}|{0}ly|annual)"


def _stems(text: str) -> set[str]:
    return {
        re.sub(r"\B(e[ds]?|ings?|s|ly)$", "", word)
        for word in re.findall(r"[^\W\d_]+", text.casefold())
    }


_PLAIN_STEMS = _stems(" ".join([_PLAIN, *MONTH_NAMES]))


def is_label(words: str, question: str | None) -> bool:
    """Whether each word is plain or the question's. Of one that asks for a sign, only its names."""
    if question and re.search(r"(?i)negative|minus|\bsign(ed)?\b", question):
        question = " ".join(re.findall(r"(?<=[\w,] |.\()[A-Z]\w+", question))
    own = words if question is None else question
    known = _PLAIN_STEMS | _stems(own) | _stems(own.replace("-", ""))
    return _stems(words) <= known and not _BOUNDS.search(words.lower())


def is_unit(words: str, question: str | None) -> bool:
    """Whether words would do as a label. The question lends only plurals, symbols and rates."""
    plurals = question and " ".join(re.findall(r"\w+[^\Wsu]s\b|[A-Z]{3,}|month", question))
    rate = re.search(r"(?:/|\b(?:per|an?|each) )(day|month|quarter|year)", words)
    if rate and question is not None and not re.search(_RATE.format(rate[1]), question):
        return False
    return is_label(words, question) and is_label(words, plurals)
