// Copy, cut and paste. The clipboard gets the cells as they are shown. While it still holds that
// text, a paste takes the cells themselves, with their formulas.
(() => {
  const LONGEST = 250_000;
  const isReady = () => grid.book && !grid.edit && document.activeElement === grid.part("sheet.editor");

  function copy(event) {
    if (!isReady()) return;
    const { range } = grid.view;
    const cells = grid.bounded(range);
    const line = (row) => grid.count(cells[1], cells[3]).map((column) => grid.cell(row, column).shown).join("\t");
    const text = grid.shownRows(cells[0], cells[2]).map(line).join("\n");
    grid.clip = { book: grid.id, sheet: grid.sheet.name, range: cells, text, move: event.type === "cut", marked: true };
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    grid.draw();
  }

  // Tab-separated rows, in which a field with a line break is quoted.
  function rowsOf(text) {
    const plain = text.replace(/(?<=^|[\t\n])"((?:[^"]|"")*\n(?:[^"]|"")*)"(?=$|[\t\r\n])/g, (_, inner) => inner.replaceAll('""', '"').replace(/\s+/g, " "));
    return plain.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t"));
  }

  function paste(text, values_only = false) {
    const { clip, view: { range } } = grid;
    const to = grid.bounded(range);
    let size;
    if (clip && clip.text === (text ?? clip.text).replaceAll("\r", "")) {
      const source = { source: grid.address(clip.range), source_sheet: clip.sheet, source_workbook: clip.book };
      grid.send("copy_cells", { ...source, to: grid.address(to), move: clip.move, values_only });
      size = [clip.text.split("\n").length, clip.range[3] - clip.range[1] + 1];
      if (clip.move) grid.clip = null;
    } else if (text === undefined) return grid.complain("To paste from outside this workbook, press Ctrl+V.");
    else if (text.length > LONGEST) return grid.complain("That is too much to paste at once.");
    else if (text) {
      const rows = rowsOf(text);
      grid.send("set_cells", { range: grid.address(to), rows });
      size = [rows.length, Math.max(...rows.map((row) => row.length))];
    } else return;
    const end = size.map((count, axis) => Math.min(to[axis] + count - 1, grid.LAST[axis]));
    if (!grid.holds(to, end)) grid.select(to.slice(0, 2), end);
  }

  addEventListener("copy", copy);
  addEventListener("cut", copy);
  addEventListener("paste", (event) => {
    if (!isReady()) return;
    event.preventDefault();
    paste(event.clipboardData.getData("text/plain"));
    grid.draw();
  });

  Object.assign(grid.actions, {
    copy: () => document.execCommand("copy"),
    cut: () => document.execCommand("cut"),
    paste: () => paste(),
    pasteOnce: () => (paste(), grid.clip && (grid.clip.marked = false)),
    pasteValues: () => paste(undefined, true),
  });
})();
