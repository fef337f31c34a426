"""The test of whether the agent has really asked something."""

import re
from collections.abc import Iterable

from ..tasks import Task
from .claims import spelled_out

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
    "what", "which", "who", "whom", "whose", "where", "when", "why", "how", "clarify", "specify",
    "unclear", "ambiguous", "missing", "unknown", "unspecified", "amount", "company", "cuanto",
    "cual", "dime", "combien", "quel", "quelle", "lequel", "wie", "wieviel", "welche", "welcher",
    "welches", "welchen", "quanto", "qual", "quale", "hoeveel", "welke", "berapa", "mana",
}  # fmt: skip
"""Words that ask by themselves, in English or in the commonest tongues that ASCII can write."""
_WANTING = {
    "tell", "say", "give", "name", "confirm", "provide", "need", "needed", "required", "know",
    "sure", "unsure", "mean", "meant", "choose", "pick", "select", "two", "both", "several",
    "multiple", "match", "matche", "matching", "not", "never", "cannot", "lack", "detail", "sum",
    "figure", "value", "size", "total", "number", "dollar", "cash", "money", "account", "goal",
    "fund", "employer", "firm", "ticker", "symbol", "stock", "information", "info", "help", "hint",
    "explain", "advise",
}  # fmt: skip
"""Words that bear on any task, without a last s."""
_OPENING = {
    "i", "wa", "are", "do", "did", "doe", "can", "could", "should", "shall", "would", "will", "may",
    "have", "any", "more", "one", "anything", "something", "else", "other", "first", "second",
}  # fmt: skip
"""Words that make sense before a question mark."""
_GLUE = _OPENING | {
    "the", "an", "of", "to", "for", "in", "and", "or", "it", "my", "me", "from", "a", "so", "that",
    "thi", "with", "on", "at", "be", "all", "out", "up", "into", "just", "now", "same", "am",
}  # fmt: skip
_WORD = re.compile(r"[^\W\d_]{2,}")
_MARKED = re.compile(r"(?i)[?\uff1f\u061f]|\w (or|vs\.?) \w|please")
_OFFERED = re.compile(r"\d|\w [A-Z][a-z]|^[A-Z][a-z]+\?$")
"""An amount, or a name."""


def is_question(text: str, task: Task) -> bool:
    """Whether a text asks anything. It is generous: a request or a remark will do, in any tongue.

    What fails is punctuation, a greeting, or words with no bearing on the task.
    """
    words = {*_WORD.findall(spelled_out(text))} - _FILLER
    if words <= _SMALL_TALK and words & _PLEASANTRIES:
        return False
    if words & _ASKING or not "".join(words).isascii():
        return True
    own = _WORD.findall(f"{task.brief} {task.reply}".casefold())
    bears = bool(_stems(words) & (_WANTING | _stems(own) - _GLUE))
    if _MARKED.search(text):
        is_filler = text.casefold().strip("?") in _FILLER
        return bool(bears or _stems(words) & _OPENING or _OFFERED.search(text)) and not is_filler
    return bears and len(words) > 1


def _stems(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}
