// The open workbook as the server last gave it, and the selection in it. Places are [row, column]
// and ranges [top, left, bottom, right], counted from 1.
window.grid = (() => {
  const LAST = [2000, 26];
  const NONE = { shown: "", content: "", kind: "text", format: "", bold: false, number: null, fault: "" };
  const views = new Map(); // Each sheet's selection and scroll, and each workbook's open sheet.
  const letter = (column) => String.fromCharCode(64 + column);
  const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

  const grid = {
    LAST, letter, clamp,
    root: null, // The page's workbook element, if it has one.
    book: null,
    index: 0,
    said: "", // What the status bar says until the selection moves.
    part: (key) => grid.root.querySelector(`[data-key="${key}"]`),
    get id() { return grid.root.dataset.workbook; },
    get sheet() { return grid.book.sheets[grid.index]; },
    // `active` takes what is typed, and `end` is the corner that Shift moves.
    get view() {
      const key = `${grid.id}!${grid.sheet.name}`;
      if (!views.has(key)) views.set(key, { active: [1, 1], end: [1, 1], range: [1, 1, 1, 1], scroll: [0, 0] });
      return views.get(key);
    },

    cell(row, column) {
      const held = grid.sheet.rows[row - 1]?.[column - 1];
      if (!held) return NONE;
      const [shown, content, kind, format, bold, number, fault] = held;
      return { shown, content, kind, format, bold, number, fault };
    },
    filled(row, column) {
      const held = grid.sheet.rows[row - 1]?.[column - 1];
      return Boolean(held?.[0] || held?.[1]);
    },
    span: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[0], b[0]), Math.max(a[1], b[1])],
    holds: ([top, left, bottom, right], [row, column]) => row >= top && row <= bottom && column >= left && column <= right,
    isCell: ([top, left, bottom, right]) => top === bottom && left === right,
    count: (first, last) => Array.from({ length: Math.max(last - first + 1, 0) }, (_, at) => first + at),
    shownRows: (top, bottom) => grid.count(top, bottom).filter((row) => !grid.sheet.hidden.has(row)),
    // The part of a range that can hold anything.
    used: ([top, left, bottom, right]) =>
      [top, left, clamp(grid.sheet.rows.length, top, bottom), clamp(grid.sheet.breadth, left, right)],
    // Whole rows and columns stand for their used part.
    bounded: (range) => (range[2] === LAST[0] || range[3] === LAST[1] ? grid.used(range) : range),

    address([top, left, bottom, right]) {
      if (top === 1 && bottom === LAST[0]) return `${letter(left)}:${letter(right)}`;
      if (left === 1 && right === LAST[1]) return `${top}:${bottom}`;
      return letter(left) + top + (top === bottom && left === right ? "" : `:${letter(right)}${bottom}`);
    },
    // Reads what `address` writes, or returns null.
    rangeOf(text) {
      const corners = text.toUpperCase().replaceAll("$", "").trim().split(":").map((one) => /^([A-Z]?)(\d*)$/.exec(one));
      if (corners.length > 2 || !corners.every((one) => one?.[0]) || (!corners[1] && !(corners[0][1] && corners[0][2]))) return null;
      const place = ([, name, digits], edge) => [digits ? Number(digits) : edge[0], name ? name.charCodeAt() - 64 : edge[1]];
      const range = grid.span(place(corners[0], [1, 1]), place(corners.at(-1), LAST));
      return range[0] >= 1 && range[0] <= LAST[0] ? [range[0], range[1], Math.min(range[2], LAST[0]), range[3]] : null;
    },

    // The next place in a direction, past hidden rows. At the sheet's edge it is the same one.
    step([row, column], [down, across]) {
      let next = row + down;
      while (down && grid.sheet.hidden.has(next)) next += Math.sign(down);
      return [next < 1 || next > LAST[0] ? row : next, clamp(column + across, 1, LAST[1])];
    },
    // Where Ctrl and an arrow go: to the end of a run of filled cells, or the start of the next.
    leap(place, way) {
      const inRun = grid.filled(...place) && grid.filled(...grid.step(place, way));
      for (let next; String((next = grid.step(place, way))) !== String(place); place = next) {
        if (inRun !== grid.filled(...next)) return inRun ? place : next;
      }
      return place;
    },
    // The block of filled cells around a place, up to blank rows and columns.
    region(place) {
      const range = grid.span(place, place);
      const any = ([top, left, bottom, right]) => grid.count(top, bottom).some((row) => grid.count(left, right).some((column) => grid.filled(row, column)));
      for (let grew = true; grew; ) {
        const [top, left, bottom, right] = range.map((side, at) => side + (at < 2 ? -1 : 1));
        const edges = [[top, left, top, right], [top, left, bottom, left], [bottom, left, bottom, right], [top, right, bottom, right]];
        const side = edges.findIndex(any);
        if ((grew = side >= 0)) range[side] += side < 2 ? -1 : 1;
      }
      return range;
    },

    select(active, end = active, range = grid.span(active, end)) {
      Object.assign(grid.view, { active, end, range, tabbedFrom: null });
      grid.said = "";
    },
    selectRange: (range, active = range.slice(0, 2)) => grid.select(active, range.slice(2), range),
    show(index) {
      grid.index = clamp(index, 0, grid.book.sheets.length - 1);
      views.set(grid.id, grid.index);
    },

    complain(text) {
      Object.assign(document.querySelector(".notice"), { className: text ? "notice error" : "notice", textContent: text });
    },
    // Sends an edit of the open sheet. `then` runs on the workbook that comes back, if it was made.
    send(name, fields, then) {
      const where = name === "undo_edit" ? {} : { sheet: grid.sheet.name };
      grid.complain("");
      fetchBook({ call: JSON.stringify({ name, arguments: { workbook: grid.id, ...where, ...fields } }) }, then, fields.rows?.length === 1 && fields.rows[0][0]);
    },
  };

  function fetchBook(fields, then, lost) {
    const { root } = grid;
    tellerbox.exchange(root.dataset.url, fields, ({ book, error, receipt }) => {
      if (error) grid.complain(error + (lost ? ` Not entered: ${lost}` : ""));
      if (!book || grid.root?.dataset.url !== root.dataset.url) return;
      const old = grid.book;
      for (const sheet of book.sheets) {
        sheet.hidden = new Set(sheet.filter?.hidden);
        sheet.breadth = Math.max(1, ...sheet.rows.map((row) => row.length));
      }
      const same = book.sheets.findIndex((sheet) => sheet.name === old?.sheets[grid.index].name);
      grid.book = book;
      grid.show(same >= 0 ? same : (views.get(grid.id) ?? 0));
      if (!error) then?.(receipt, old);
      grid.draw();
    });
  }

  function arrive() {
    Object.assign(grid, { root: document.querySelector("[data-workbook]"), book: null, edit: null });
    if (!grid.root) return;
    for (const field of grid.root.querySelectorAll("input")) field.value = "";
    grid.part("sheet.editor").focus({ preventScroll: true });
    fetchBook(null, () => grid.typedAhead());
  }
  addEventListener("swapped", arrive);
  addEventListener("DOMContentLoaded", arrive);
  memory.keep(
    () => (grid.edit || document.querySelector(".popup") ? undefined : [[...views], { said: grid.said, clip: grid.clip, formulas: grid.formulas }]),
    ([kept, rest]) => {
      for (const [key, view] of kept) views.set(key, view);
      Object.assign(grid, rest);
      arrive();
    },
  );
  return grid;
})();
