"""The words that may stand beside a value as its label or its unit."""

import re

from ...engines.dates import MONTH_NAMES

_PLAIN = """a actual all amount an and annual answer approx approximate approximately are as at
average b balance bil billion bln bn bp by calculated cash change charge company computed correct
count current date day diluted dollar during earning employee end eps estimate estimated exact
figure final firm fiscal flow for from fy gross growth head headcount in income interest is it item
k last latest m margin mil million mln mm mn my n name net new number of on operating overall paid
payee payment people per percent percentage point price profit purchase q quantity quarter rate
ratio reported result return revenue rounded s sale segment share so spending spent staff stock sum
symbol the therefore thousand ticker time to total transaction trillion u us usd value was with x
year"""
_BOUNDS = re.compile(
    r"\b(?:no|not|never|n?or|than|against|wrong|incorrect|less|fewer|more|least|most|over|under|but"
    r"|above|below|negative|minus|plus|except|cents|before:|after:)(?!\w)|n't|\b[a-z]\$"
    r"|\b(?:exclud|former|fail|dismiss|rumou?r)|[^\w\s,.:=()\[\]'&$%/\u00d7+-]"
)
_DIRECTIONS = re.compile(
    r"\b(?:down|lower|los[st]|fall|fell|drop|declin|decreas|cut|ris(?:e|ing)|rose|up\b|higher|gain"
    r"|increas|shr[aiu]nk|short|reduc|trail[se])|(?<!gross )(?<!operating )\bprofits?\b(?! margin)"
)


def is_neutral(words: str, question: str) -> bool:
    """Whether each word is plain or the question's own, and none gives a bound or a sign."""
    used, known = (
        {re.sub("(s|ly)$", "", word) for word in re.findall(r"[^\W\d_]+", text.casefold())}
        for text in (words, " ".join([_PLAIN, *MONTH_NAMES, question]))
    )
    is_signed = re.search(r"(?i)negative|minus|\bsign(ed)?\b", question) and _DIRECTIONS.search(
        words.lower()
    )
    return used <= known and not is_signed and not _BOUNDS.search(words.lower())
