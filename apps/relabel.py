"""Lets a skin rename the words that stand in a template's own source, and no others.

They are found as the template is compiled, so a category that a user calls "Bills" keeps its name,
and a new page needs no markup to be renamed.
"""

import re
from collections.abc import Iterator

from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from .labels import LABELS
from .registry import find_app
from .visit import app_name, skin


def term(label: str, after: str = "") -> str:
    """Returns a label as the visitor's skin has it. An app's own names come first."""
    if (app := find_app(app_name())) and label in app.labels:
        return app.labels[label][skin().name] + after
    return skin().labels.get(label, label) + after


def labels_in(template: str) -> list[str]:
    """Returns the labels that are looked for in a template: every skin's, and its own app's."""
    app = find_app(template.partition("/")[0])
    return [*LABELS, *(app.labels if app else ())]


class Relabel(Extension):
    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        labels = "|".join(map(re.escape, labels_in(stream.name or "")))
        # A label as a whole string, or one that a record's name will follow: `"Pay " ~ debt.name`.
        string = re.compile(rf"({labels})(:? ?)")
        # A label as the whole text of an element or a block.
        text = re.compile(rf"(?:^|(?<=>))({labels})(?=<|\Z)")
        for token in stream:
            line = token.lineno
            if token.type == "string" and (found := string.fullmatch(token.value)):
                yield from _call(line, found[1], found[2])
            elif token.type == "data":
                for at, piece in enumerate(text.split(token.value)):
                    if at % 2:
                        yield Token(line, "variable_begin", "")
                        yield from _call(line, piece, "")
                        yield Token(line, "variable_end", "")
                    else:
                        yield Token(line, "data", piece)
            else:
                yield token


def _call(line: int, label: str, after: str) -> Iterator[Token]:
    kinds = ("name", "lparen", "string", "comma", "string", "rparen")
    for kind, value in zip(kinds, ("term", "(", label, ",", after, ")"), strict=True):
        yield Token(line, kind, value)
