"""The words that may stand beside a value, as its label or its unit."""

import re

_PLAIN = """a actual all amount and answer approx approximately as at b basis billion bln bn bp
calculated change charge companies company correct count current date day difference dollar ebitda
employee eps estimated exact figure final firm fiscal for from fy gap growth guidance headcount in
is it item job k left m margin merchant million mln mm mn my name number of on overall p paid payee
payment pct people per percent percentage point position pp price pt purchase q quantity ratio
remaining reported result rounded s saved segment share so spent staff stock sum symbol t the
thousand ticker time to total transaction trillion u usd value worker x"""
_BOUNDS = re.compile(
    r"(?i)\b(?:no(?!\.)|not|never|n?or|than|against|wrong|incorrect|less|fewer|more|least|most|over"
    r"|under|up to|but|above|below|negative|minus|plus|except|(?<!per )cents?|before:|after:)(?!\w)"
    r"|n't|\b(?:exclud|former|fail|dismiss|rumou?r|[a-z]\$)|-\B|[([]\w\b|[^\w\s,.:=()\[\]'&$%/\xd7-]"
)


def _stems(text: str) -> set[str]:
    """Returns the words, less endings and fiscal periods. A rate, as in "a month", is one word."""
    text = re.sub(r"\b(?:(?:fy ?)?20\d|fy ?\d|q)\d\b|(?<=fiscal) year|(?<=per) cent", "", text)
    text = re.sub(r"(?:/|\b(?:per|an?|each) )(day|month|quarter|y(?:ea)?r)\b", r" \1ly", text)
    words = re.findall(r"\w+", re.sub(r"(?:per )?annu\w*|yrly", "yearly", text))
    return {re.sub(r"\B(e[ds]?|ings?|s)$", "", word) for word in words}


def is_label(words: str, question: str | None) -> bool:
    """Whether each word is plain or the question's. With no question, any but a bound will do."""
    if question and re.search(r"(?i)negative|minus|\bsign(ed)?\b", question):  # No "cut" or "fell"
        question = " ".join(re.findall(r"(?<=[\w,] |.\()[A-Z]\w+|a year", question))
    own = words if question is None else f"{question} {question.replace('-', '')}"
    known = {stem for stem in _stems(f"{_PLAIN} {own.lower()}") if stem.isalpha()}
    return _stems(words.lower()) <= known and not _BOUNDS.search(words)
