// Editing a cell, in place or in the formula bar. The cell's field always has the focus, unseen
// until something is typed, so that any text, from any keyboard, begins an entry.
(() => {
  const REFERENCE = /"[^"]*"?|(?<![\w.$])(?:('(?:[^']|'')+'|[\w.]+)!)?(\$?[A-Z]\$?\d+(?::\$?[A-Z]\$?\d+)?|\$?[A-Z]:\$?[A-Z])(?![\w(])/gi;
  const fields = () => ["editor", "formula"].map((key) => grid.part(`sheet.${key}`));
  const field = () => fields().find((one) => one === document.activeElement) ?? fields()[0];

  function write(text, caret = text.length) {
    for (const one of fields()) if (one.value !== text) one.value = text;
    field().setSelectionRange(caret, caret);
  }

  // In the mode "enter" the arrows leave the cell or point at another; in "edit" they move the caret.
  function begin(mode, text) {
    grid.edit = { mode, index: grid.index, place: grid.view.active, pointer: null };
    grid.reveal(grid.view.active);
    if (text !== undefined) write(text);
  }

  function cancel() {
    if (grid.edit) grid.show(grid.edit.index);
    grid.edit = null;
    fields()[0].value = "";
    fields()[0].focus({ preventScroll: true });
  }

  // With `everywhere`, the entry goes into the whole selection.
  function commit(everywhere = false) {
    if (!grid.edit) return;
    const [[row, column], typed] = [grid.edit.place, field().value];
    cancel();
    const text = grid.cell(row, column).format.endsWith("%") && /^-?\d+(\.\d*)?$/.test(typed) ? `${typed}%` : typed;
    const { range } = grid.view;
    if (grid.clip) grid.clip.marked = false;
    if (text !== grid.cell(row, column).content) {
      grid.send("set_cells", { range: grid.address([row, column, row, column]), rows: [[text]] });
      (grid.sheet.rows[row - 1] ??= [])[column - 1] = [text, text, "text", "", grid.cell(row, column).bold, null, ""];
      Object.assign(grid.sheet, { rows: Array.from(grid.sheet.rows, (cells) => cells ?? []), stamp: {} });
    }
    if (everywhere) grid.send("copy_cells", { source: grid.address([row, column, row, column]), to: grid.address(range) });
  }

  // Whether a click or an arrow would put a reference into the formula.
  function canPoint() {
    const { value, selectionStart } = field();
    return Boolean(grid.edit) && /^[=+-]/.test(value) && Boolean(grid.edit.pointer || /[-=(,+*/^&<>:]\s*$/.test(value.slice(0, selectionStart)));
  }

  // Puts a reference at the caret, in place of the one that was just pointed at.
  function point(from, to = from, range = grid.span(from, to)) {
    const { value, selectionStart, selectionEnd } = field();
    const [start, end] = grid.edit.pointer?.text ?? [selectionStart, selectionEnd];
    const { name } = grid.sheet;
    const quoted = /^[A-Za-z_]{4}\w*$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`;
    const text = (grid.index === grid.edit.index || value[start - 1] === ":" ? "" : `${quoted}!`) + grid.address(range);
    write(value.slice(0, start) + text + value.slice(end), start + text.length);
    grid.edit.pointer = { from, to, index: grid.index, text: [start, start + text.length] };
  }

  const found = () => [...field().value.matchAll(REFERENCE)].filter((match) => match[2]);

  // The ranges of the open sheet that the formula being edited refers to.
  function referred() {
    if (!grid.edit || !/^[=+-]/.test(field().value)) return [];
    const named = ([, sheet = grid.book.sheets[grid.edit.index].name]) => sheet.replace(/^'|'$/g, "").toUpperCase();
    return found().filter((match) => named(match) === grid.sheet.name.toUpperCase()).map((match) => grid.rangeOf(match[2]));
  }

  // The functions that begin with the letters before the caret. Tab takes the first.
  function suggested() {
    const before = grid.edit ? field().value.slice(0, field().selectionStart) : "";
    const typed = /^=(?:(?:[^"']|"[^"]*"|'[^']*')*[-+*/^&(,<>= ])?([a-z]{2,})$/i.exec(before)?.[1].toUpperCase();
    const known = typed ? [...grid.root.querySelector("template").content.querySelectorAll("dd")].flatMap((group) => group.textContent.split(" ")) : [];
    return { typed, names: known.filter((name) => name.startsWith(typed) && !/^(TRUE|FALSE)$/.test(name)).sort().slice(0, 6) };
  }

  function complete() {
    const { typed, names: [name] } = suggested();
    const { value, selectionStart: caret } = field();
    if (name) write(`${value.slice(0, caret - typed.length)}${name}(${value.slice(caret)}`, caret - typed.length + name.length + 1);
    return Boolean(name);
  }

  // F4: A1, $A$1, A$1, $A1.
  function cycleAnchors() {
    const { value, selectionStart: caret } = field();
    const match = found().find(({ index, 0: text }) => index <= caret && caret <= index + text.length);
    if (!match) return;
    const [, left, top] = /^(\$?)[A-Z](\$?)/i.exec(match[2]);
    const [column, row] = { "|": ["$", "$"], "$|$": ["", "$"], "|$": ["$", ""], "$|": ["", ""] }[`${left}|${top}`];
    const cells = match[2].replace(/\$?([A-Z])\$?(\d*)/gi, (_, name, digits) => column + name + (digits && row + digits));
    const [start, end] = [match.index + match[0].length - match[2].length, match.index + match[0].length];
    write(value.slice(0, start) + cells + value.slice(end), start + cells.length);
    grid.edit.pointer = null;
  }

  addEventListener("input", (event) => {
    if (!grid.book || !fields().includes(event.target)) return;
    if (!grid.edit) begin("enter");
    for (const one of fields()) if (one !== event.target) one.value = event.target.value;
    grid.edit.pointer = null;
    grid.draw();
  });

  addEventListener("focusin", (event) => {
    if (!grid.book) return;
    if (event.target.dataset.key === "grid:pane") return fields()[0].focus({ preventScroll: true });
    if (event.target !== fields()[1]) return;
    if (grid.edit) grid.edit.mode = "edit";
    else begin("edit");
    fields()[0].value = event.target.value;
    grid.draw();
  });

  // What was typed before the workbook had come.
  const typedAhead = () => fields()[0].value && begin("enter", fields()[0].value);

  Object.assign(grid, { begin, cancel, commit, canPoint, point, referred, suggested, complete, cycleAnchors, typedAhead, field, write });
})();
