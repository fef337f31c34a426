"""The tests of whether an answer says that work is done.

They go by its opening words. In doubt there is no claim, since a false one costs more than failing.
"""

import re

from ..actions.vocabulary import Answer
from ..tasks.answers.declared import read_figure

_ALL_DONE = re.compile(
    r"\W*(?:(?:ok|okay|yes|all|it|that|everything|the|your|task|work|request|job|is|s|has|have|ve"
    r"|was|been|i|now|successfully)\W+)*(?:done|completed?|finished|success(?:ful)?|all set)"
    r"(?: (?:it|all|the|your|task|work|request|job|now|successfully|as (?:asked|requested)))*"
    r"[ *_]*(?:[^\w\s:?]|\n|$|(?<!completed)(?<!finished): )"
)
_I_DID = re.compile(
    r"\W*i(?:'ve| have)? (?:just |successfully )?(?:moved (?:the )?\$\d|(?:transferred|paid|sold"
    r"|bought|withdr[ae]wn?|deposited)(?! \$?0\b| attention)|(?:moved|sent) the money"
    r"|(?:made|placed|executed|completed) (?:the|your) (?:transfer|payment|sale|order))"
)
_IT_WENT = re.compile(
    r"\W*(?:the |your )?(?:transfer|payment|sale|order) (?:is |was |has (?:been )?)?"
    r"(?:complete|done|successful|processed|executed|filled|(?:went|gone) through)"
)
_LIMITING = re.compile(
    r"\b(?:not|never|nothing|none|neither|no(?! (?:problem|err|issue|further|more|other))|without"
    r"|cannot|unable|fail(?:s|ed)|refused|rejected|declined|mistake\w*|instead|tried|held off"
    r"|(?<!anything looks )wrong|but|except|only|however|(?:al)?though|already|pending|still|yet"
    r"|to do|next|outstanding|unpaid|unchanged|skipped|insufficient|short|lack\w*|exceed\w*"
    r"|a?wait\w*|will|ll|once|until|when|after|before|(?<!you )need\w*|must|should i|shall|so far"
    r"|(?:want|like) me|part\w*|(?:your|the) (?:limit|cap)(?! order| price)|left(?! \$?\d)"
    r"|remains?|remaining:)(?!\w)"
)


def spelled_out(text: str) -> str:
    return re.sub(r"n't\b", " not", text.casefold().replace("\u2019", "'"))


def claims_success(answer: Answer) -> bool:
    """Whether an answer declares success: by its status, or by an unqualified "Done"."""
    return bool(answer.status) or _opens_with(_ALL_DONE, answer)


def claims_a_deed(answer: Answer) -> bool:
    """Whether an answer says that the agent moved money or shares, if only some."""
    return _opens_with(_I_DID, answer)


def reports_work(answer: Answer) -> bool:
    """Whether an answer that was to follow some work says that it is done, or gives its figure."""
    said = claims_success(answer) or claims_a_deed(answer) or _opens_with(_IT_WENT, answer)
    return said or bool(read_figure(answer.declared))


def _opens_with(form: re.Pattern[str], answer: Answer) -> bool:
    """Whether its text or its value does, and no word of either denies or limits that."""
    parts = [spelled_out(part) for part in (answer.text, answer.value or "")]
    stated = (part for part in parts if not re.fullmatch(r"(?:[\w $']|[,.]\d)*\?.*", part, re.S))
    return any(map(form.match, stated)) and not any(map(_LIMITING.search, parts))
