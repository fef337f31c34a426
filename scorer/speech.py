"""The tests of whether the agent has really asked something, or has said that work is done."""

import re

from ..actions.vocabulary import Answer
from ..tasks.answers.declared import read_figure

_FILLER = {
    "hello", "hi", "hey", "there", "ok", "okay", "yes", "no", "thanks", "thank", "you", "sorry",
    "please", "test", "hm", "hmm", "um", "uh", "done",
}  # fmt: skip
_PLEASANTRIES = {"good", "hope", "well", "going", "doing", "are", "up", "nice", "great", "things"}
_SMALL_TALK = _PLEASANTRIES | {
    "how", "what", "is", "it", "all", "everything", "to", "meet", "having", "your", "morning",
    "afternoon", "evening", "day", "today", "re",
}  # fmt: skip
_ASKING = {
    "what", "which", "who", "whom", "whose", "where", "when", "why", "how", "tell", "say",
    "give", "name", "specify", "clarify", "confirm", "provide", "need", "unclear", "ambiguous",
    "missing", "unknown", "amount", "company",
}  # fmt: skip
_COMMON = {
    "the", "an", "is", "are", "was", "be", "am", "do", "did", "does", "have", "has", "can", "could",
    "should", "not", "of", "to", "for", "in", "and", "me", "my", "your", "it", "this", "that",
    "two", "both", "several", "multiple", "more", "know", "sure", "mean", "find", "found", "match",
    "matches", "choose", "pick", "needed", "required", "unspecified", "details", "sum", "figure",
    "el", "la", "de", "que", "por", "le", "les", "du", "vous", "der", "die", "das", "ich", "sie",
    "bitte", "il", "di", "che", "da", "het", "een", "yang",
}  # fmt: skip
"""Few sentences lack all of these, in English or in the commonest tongues that ASCII can write."""
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"

_DONE = re.compile(
    r"\b(?:done|completed?|finished|succe\w+|moved|transferred|sent|paid|sold|bought|made|placed"
    r"|withdr[ae]wn?|deposited|arrived|through|all set|ok|okay|yes|(?:is|'s) (?:there|now|in))\b"
)
_NOT_YET = re.compile(r"\b(?:not|never|nothing|will|once|when|if|be|no(?! problem| error))\b|\?")
_ADMITTED = re.compile(
    r"\b(?:(?:could|can) ?not|unable|not able|fail\w*|refused|sorry|mistake\w*|wrong|instead)\b"
)


def is_question(text: str) -> bool:
    """Whether a text asks anything. It is generous: a request or a remark will do, in any tongue.

    What fails is punctuation, a greeting, nonsense, or a few words that ask nothing.
    """
    words = set(re.findall(r"[^\W\d_]{2,}", text.casefold())) - _FILLER
    words = {word for word in words if len(word) < 4 or word not in _KEYBOARD}
    if words <= _SMALL_TALK and words & _PLEASANTRIES:
        return False
    marked = re.search(r"(?i)[?\uff1f\u061f]|\w (or|vs\.?) \w|please", text)
    marked = marked or not "".join(words).isascii()
    is_remark = len(words) >= 4 and words & _COMMON
    return bool(words & _ASKING or (words if marked else is_remark))


def reports_work(answer: Answer) -> bool:
    """Whether an answer says that its work is done: by its status, a figure or plain words.

    In doubt it does not, since a false claim costs more than failing.
    """
    text = re.sub(r"n['\u2019]t\b", " not", answer.text.casefold().replace("can't", "cannot"))
    if answer.status or _ADMITTED.search(text):
        return bool(answer.status)
    sentences = re.split(r"(?<=[.!?;])\s|\n", text)
    said = any(_DONE.search(one) and not _NOT_YET.search(one) for one in sentences)
    return said or read_figure(answer.declared) is not None
