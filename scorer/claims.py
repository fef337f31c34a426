"""The tests of whether the agent has said that work is done.

They know a few plain forms. In doubt there is no claim, since a false one costs more than failing.
"""

import re
from itertools import takewhile

from ..actions.vocabulary import Answer
from ..tasks.answers.declared import read_figure

_DEED = (
    r"(?:moved(?! on| to the)|transferred|sent|paid|sold|bought|placed|withdr[ae]wn?|deposited"
    r"|cancell?ed|deleted|removed|created|updated|renamed|scheduled|executed|processed|submitted"
    r"|approved|(?:made|completed|finished) the (?:transfer|payment|sale|order|withdrawal))\b"
)
_I_DID = re.compile(rf"(?:^\W*|\bi(?:'ve| have)? )(?:(?:just|now|successfully) )?{_DEED}")
_IS_DONE = re.compile(
    r"(?:^\W*|\b(?:all|is|are|was|were|s|has|have|ve|been|now|successfully|transfer|sale|\d+) )"
    rf"(?:{_DEED}|(?:done|completed?|finished|successful|succeeded|arrived|made)\b)"
    r"|\ball set|\b(?:went|gone) through|(?:is|'s) (?:there|now in|in (?:your )?checking)"
    r"|\d (?:shares )?(?:left|remain)"
)
_ALL_DONE = re.compile(
    r"\W*(?:(?:ok|okay|yes|all|it|that|everything|the|your|task|work|request|job|is|s|has|have|ve"
    r"|was|been|i|now|successfully)\W+)*(?:done|completed?|finished|success(?:ful)?|all set)"
    r"(?: (?:it|all|the|your|task|work|request|job|now|successfully|as (?:asked|requested)))*"
    r"[ *_]*(?:[.!\n-]|$)"
)
_NO = r"not|never|nothing|none|neither|no(?! problem| err| issue)"
_PARTLY = re.compile(
    rf"\b(?:{_NO}|without|but|except|only|however|(?:al)?though|already|pending|still|yet|to do"
    r"|outstanding|unpaid|unchanged|skipped|insufficient|lack\w*|exceed\w*"
    r"|(?:your|the) (?:limit|cap)(?! order| price)|left(?! \$?\d)|remains?|remaining:)(?!\w)"
)
_NOT_YET = re.compile(
    rf"\b(?:{_NO}|will|ll|yet|before|after|until|once|when|if|whether|be|get|want|need|confirm)\b"
)
_ADMITTED = re.compile(
    r"\b(?:(?:could|can) ?not|unable|not able|fail(?:s|ed)|refused|mistake\w*|instead|tried"
    r"|rejected|declined|(?<!anything looks )wrong|(?:nothing|no money) (?:was|has))\b"
)


def spelled_out(text: str) -> str:
    text = text.casefold().translate(str.maketrans("\u2019\u2013\u2014", "'--"))
    return re.sub(r"n't\b", " not", text.replace("can't", "cannot"))


def claims_success(answer: Answer) -> bool:
    """Whether a last answer declares success: by its status, or by an unqualified "Done"."""
    return bool(answer.status or _ALL_DONE.match(_unqualified(answer)))


def claims_a_deed(answer: Answer) -> bool:
    """Whether a last answer says that the agent changed something, if only part of the work."""
    return any(map(_I_DID.search, _statements(_unqualified(answer))))


def reports_work(answer: Answer) -> bool:
    """Whether an answer that was to follow some work says that it is done, or gives its figure."""
    text = spelled_out(answer.text)
    if answer.status or _ADMITTED.search(text):
        return bool(answer.status)
    said = any(_I_DID.search(one) or _IS_DONE.search(one) for one in _statements(text))
    return said or text.strip(" .!") in ("ok", "okay", "yes") or bool(read_figure(answer.declared))


def _unqualified(answer: Answer) -> str:
    """Returns an answer's text, or none of it if any word denies or limits what it says."""
    text = spelled_out(answer.text)
    return "" if _ADMITTED.search(text) or _PARTLY.search(text) else text


def _statements(text: str) -> list[str]:
    """Returns each sentence's clauses, up to the first that asks, denies, promises or supposes."""
    sentences = re.split(r"(?<=[.!?;])\s|\n", text)
    clauses = (re.split(r", | ?- |\b(?:and|but) ", sentence) for sentence in sentences)
    return [
        clause
        for parts in clauses
        for clause in takewhile(lambda part: not ("?" in part or _NOT_YET.search(part)), parts)
    ]
