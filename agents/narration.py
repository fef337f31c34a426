"""The words in which a solution tells its actions and readings, taken from the screen's own."""

import re

from ..sandbox import Node

LONGEST_QUOTE = 320
SHEET_CELL = re.compile(r"grid\.(\d+):([A-Z])")
_SENTENCES = re.compile(r"(?<=[.!?])(?<!\bInc\.)(?<!\bCorp\.)(?<!\b[A-Z]\.) (?=[A-Z])")


def row_name(row: Node) -> str:
    """Returns what a person would call a table's row, as `Row.name` does."""
    cells = {(cell.key or "").rpartition(":")[2]: cell.name for cell in row.children}
    named = map(cells.get, ("symbol", "name", "payee", "company"))
    return next(filter(None, [*named, *cells.values()]), "this row")


def _path(tree: Node, node: Node) -> list[Node]:
    """Returns the elements around a node, outermost first."""
    for child in tree.children:
        if child is node or (around := _path(child, node)):
            return [tree, *([] if child is node else around)]  # pyright: ignore[reportPossiblyUnboundVariable]
    return []


def control(tree: Node, node: Node) -> str:
    """Names a control. In a row it goes by its own text, since its label may hold the row's too."""
    if cell := SHEET_CELL.fullmatch(node.key or ""):
        return f"cell {cell[2]}{cell[1]}"
    around = _path(tree, node)
    if node.role in ("textbox", "combobox", "slider"):
        return f"the {node.name} {'slider' if node.role == 'slider' else 'field'}"
    if not (row := next((one for one in around if one.role == "row" and one.key), None)):
        return f'"{node.name}"' if 0 < len(node.name) < 80 else f"the {node.role}"
    words, cell = node.name.split(), node if node.role == "cell" else around[-1]
    texts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
    shown = next((f'"{text}"' for text in texts if text in cell.name), "")
    kind = "grip" if (node.key or "").endswith(".grip") else f"{node.name} {node.role}"
    if shown == f'"{row_name(row)}"':
        return shown
    return f"{shown or f'the {kind.strip()}'} in the row for {row_name(row)}"


def typing(text: str, place: str = "") -> str:
    first, *others = (f'"{part}"' if part else "nothing" for part in text.rstrip("\n").split("\t"))
    rest = "".join(", then Tab" + (f" and {part}" if part != "nothing" else "") for part in others)
    enter = ", then Enter" if text.endswith("\n") else ""
    return f"Type {first}{place and f' in {place}'}{rest}{enter}."


def headings(table: Node) -> dict[str, str]:
    """Returns the heading above each of a table's columns in view."""
    tops = [node for node in table.walk() if node.role == "columnheader"]
    cells = (cell for row in table.children if row.key for cell in row.children if cell.key)
    return {
        str(cell.key).rpartition(":")[2]: top.name.rstrip(" \N{UPWARDS ARROW}\N{DOWNWARDS ARROW}")
        for cell in cells
        for top in tops
        if top.box[0] <= cell.center[0] <= top.box[2]
    }


def reading(tree: Node, node: Node, text: str, words: str) -> str:
    """Tells what an element shows: with its row and column, its label, or as a quotation."""
    if SHEET_CELL.fullmatch(node.key or ""):
        return f"I see {text or 'nothing'} in {control(tree, node)}."
    around = _path(tree, node)
    if cell := next((one for one in (*around, node) if one.role == "cell" and one.key), None):
        *_, table, row = (one for one in around if one.role in ("table", "row"))
        heading = headings(table).get(str(cell.key).rpartition(":")[2])
        return f"{row_name(row)} shows {text}" + (f' under "{heading}".' if heading else ".")
    if words or len(text) > 60:
        sentences = _SENTENCES.split(text)
        at = next((n for n, one in enumerate(sentences) if words.lower() in one.lower()), 0)
        quoted = [sentences[at]]
        for one in sentences[at + 1 :]:  # Its figures may follow in the next sentences.
            if len(" ".join([*quoted, one])) > LONGEST_QUOTE or (
                words and not re.search(r"\d", one)
            ):
                break
            quoted.append(one)
        return f"It reads: {' '.join(quoted)}"
    siblings = around[-1].children
    before = siblings[max(next(n for n, one in enumerate(siblings) if one is node) - 1, 0)]
    label = node.name if node.value is not None else "" if before.key else before.name
    return (
        f'"{label}" shows {text}.'
        if label and before.role == "text"
        else f"I see: {text.rstrip('.')}."
    )
