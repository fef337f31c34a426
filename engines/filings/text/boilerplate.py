"""The loader of the standing text of annual reports, which is kept in `prose/`.

In those files, `= name` starts a group, and a blank line ends a paragraph. A paragraph may open
with `# Heading @trait`, and is then written only by companies that have the trait. Its sentences
are patterns of the grammar.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).with_name("prose")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z\[{])")


class Entry(NamedTuple):
    """A paragraph, before any company has worded it."""

    heading: str
    trait: str
    """What a company must have to write it, or empty if all do."""
    text: str


@cache
def _groups(file: str) -> dict[str, list[Entry]]:
    groups, entries = dict[str, list[Entry]](), list[Entry]()
    for block in (_FOLDER / f"{file}.txt").read_text("utf-8").strip().split("\n\n"):
        first, _, rest = block.partition("\n")
        if first.startswith("= "):
            entries = groups[first[2:]] = []
        elif first.startswith("# "):
            heading, _, trait = first[2:].partition(" @")
            entries.append(Entry(heading, trait, rest))
        else:
            entries.append(Entry("", "", block))
    return groups


def entries(group: str) -> list[Entry]:
    """Returns the paragraphs of a group, which is named as `file/group`."""
    file, name = group.split("/")
    return _groups(file)[name]


def headings(group: str) -> list[str]:
    return [entry.heading for entry in entries(group)]


@cache
def patterns(entry: Entry) -> list[str]:
    """Returns the pattern of each sentence of a paragraph."""
    return _SENTENCE_END.split(entry.text.replace("\n", " "))
