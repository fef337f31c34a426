// What the toolbar, the menus and the shortcuts do to the selection.
(() => {
  const selection = () => grid.address(grid.view.range);
  const active = () => grid.cell(...grid.view.active);
  const format = (fields) => grid.send("format_cells", { range: selection(), ...fields });
  const say = (receipt) => (grid.said = receipt);

  function decimals(step) {
    const { format: old, shown } = active();
    if (/[dy]/.test(old)) return;
    const count = grid.clamp((/\.(\d+)/.exec(old || shown)?.[1].length ?? 0) + step, 0, 10);
    format({ format: (old || "0").replace(/0(\.0+)?/g, count ? `0.${"0".repeat(count)}` : "0") });
  }

  // The table to sort or filter. Part of one column stands for the block that it is in, less its totals.
  function table() {
    const { range, active: place } = grid.view;
    const filtered = grid.sheet.filter?.range;
    if (range[1] !== range[3] && range[0] !== range[2]) return grid.used(range);
    if (filtered && grid.holds([1, filtered[1], filtered[2], filtered[3]], place)) return filtered;
    const filled = grid.count(range[0], grid.used(range)[2]).find((row) => grid.filled(row, place[1]));
    const block = grid.region([grid.filled(...place) ? place[0] : (filled ?? place[0]), place[1]]);
    const sums = (column) => new RegExp(`^=(SUM|SUBTOTAL)\\(.*${grid.letter(column)}\\$?${block[2] - 1}\\)`).test(grid.cell(block[2], column).content);
    if (grid.count(block[1], block[3]).some(sums)) block[2]--;
    return range[1] === range[3] ? block : [range[0], Math.max(range[1], block[1]), Math.max(block[2], range[0]), Math.min(range[3], block[3])];
  }

  function hasHeadings([top, left, bottom, right]) {
    const [first, second] = [top, top + 1].map((row) => grid.count(left, right).map((column) => grid.cell(row, column)));
    const differs = (cell, at) => cell.shown && (cell.kind !== second[at].kind || cell.bold !== second[at].bold);
    return top === grid.sheet.filter?.range[0] || (top < bottom && first.every((cell) => cell.kind === "text") && first.some(differs));
  }

  function sort(descending, range = table(), column = grid.view.active[1]) {
    grid.send("sort_rows", { range: grid.address(range), by: grid.letter(column), descending, header: hasHeadings(range) }, say);
  }

  const isAmount = (place) => grid.cell(...place).kind === "number" && !/[dy]/.test(grid.cell(...place).format);
  const isEmpty = ([top, left, bottom, right]) => !grid.count(top, bottom).some((row) => grid.count(left, right).some((column) => grid.filled(row, column)));

  // The amounts above a place, or else to its left, up to it.
  function addends(place) {
    const runs = [[-1, 0], [0, -1]].map(([down, across]) => {
      const run = [];
      for (let [row, column] = place; (row += down) && (column += across); ) {
        if (isAmount([row, column])) run.push([row, column]);
        else if (run.length || grid.filled(row, column)) break;
      }
      return run.length && grid.span(run.at(-1), [place[0] + down, place[1] + across]);
    });
    return runs.find(Boolean);
  }

  // In one cell it offers a sum. Empty cells each get theirs, and filled ones are totalled in the
  // first empty cells below them, or beside a single row.
  function sum() {
    const { range, active: place } = grid.view;
    const total = (at, cells) => cells && grid.send("set_cells", { range: grid.address(grid.span(at, at)), rows: [[`=SUM(${grid.address(cells)})`]] });
    const [top, left, bottom, right] = grid.bounded(range);
    if (grid.isCell(range)) {
      const cells = addends(place);
      grid.begin("enter", "=SUM()");
      grid.write("=SUM()", 5);
      if (cells) grid.point(cells.slice(0, 2), cells.slice(2));
    } else if (isEmpty([top, left, bottom, right])) {
      for (const row of grid.count(top, Math.min(bottom, grid.sheet.rows.length + 1))) {
        for (const column of grid.count(left, right)) total([row, column], addends([row, column]));
      }
    } else if (top === bottom || (left < right && isEmpty([top, right, bottom, right]) && !isEmpty([bottom, left, bottom, right]))) {
      const column = grid.count(right, grid.LAST[1]).find((n) => isEmpty([top, n, bottom, n]));
      for (const row of column ? grid.count(top, bottom) : []) total([row, column], [row, left, row, Math.min(right, column - 1)]);
    } else {
      const row = grid.count(bottom, grid.LAST[0]).find((n) => isEmpty([n, left, n, right]));
      for (const column of row ? grid.count(left, right) : []) {
        if (grid.count(top, bottom).some((n) => isAmount([n, column]))) total([row, column], [top, column, Math.min(bottom, row - 1), column]);
      }
    }
  }

  // Ctrl+D and Ctrl+R copy the first row or column over the rest, or the one before a single one.
  function fill(axis) {
    const to = grid.bounded(grid.view.range);
    const source = [...to];
    source[axis] = source[axis + 2] = to[axis] - (to[axis] === to[axis + 2]);
    if (source[axis]) grid.send("copy_cells", { source: grid.address(source), to: grid.address(to) });
  }

  // Goes to the sheet that the step changed, and selects the cells.
  function showChange(_, old) {
    const changes = grid.book.sheets.map(({ name, rows }) => {
      const was = old.sheets.find((sheet) => sheet.name === name)?.rows ?? rows;
      const entry = (all, row, column) => String([1, 3, 4].map((at) => all[row - 1]?.[column - 1]?.[at] || ""));
      const places = grid.count(1, Math.max(rows.length, was.length)).flatMap((row) => grid.count(1, grid.LAST[1]).map((column) => [row, column]));
      return places.filter((place) => entry(rows, ...place) !== entry(was, ...place));
    });
    const index = changes[grid.index].length ? grid.index : changes.findIndex((places) => places.length);
    if (index < 0 || grid.edit) return;
    const columns = changes[index].map(([, column]) => column);
    grid.show(index);
    grid.select([changes[index][0][0], Math.min(...columns)], [changes[index].at(-1)[0], Math.max(...columns)]);
    grid.reveal(grid.view.active);
  }

  // What was copied is followed, unless it is cut through.
  function lines(verb, kind) {
    const { clip, view: { range } } = grid;
    const axis = Number(kind === "columns");
    const [first, last] = [range[axis], range[axis + 2]];
    if (clip?.book === grid.id && clip.sheet === grid.sheet.name && clip.range[axis + 2] >= first) {
      const step = (last - first + 1) * (verb === "insert" ? 1 : -1);
      const isClear = verb === "insert" ? clip.range[axis] >= first : clip.range[axis] > last && !grid.sheet.hidden.size;
      grid.clip = isClear ? { ...clip, range: clip.range.map((side, at) => side + step * (at % 2 === axis)) } : null;
    }
    grid.send(`${verb}_lines`, { range: selection(), lines: kind });
  }

  function find(text, backward) {
    const places = grid.shownRows(1, grid.sheet.rows.length).flatMap((row) => grid.count(1, grid.sheet.breadth).map((column) => [row, column]));
    const has = ({ shown, content }) => `${shown}\n${content}`.toLowerCase().includes(text.toLowerCase());
    const hits = places.filter((place) => has(grid.cell(...place)));
    const order = ([row, column]) => (row - grid.view.active[0]) * 100 + column - grid.view.active[1];
    const at = backward ? hits.findLastIndex((place) => order(place) < 0) : Math.max(hits.findIndex((place) => order(place) > 0), 0);
    if (!hits.length) return say("No match");
    grid.select(hits.at(at));
    grid.reveal(hits.at(at));
    say(`Match ${hits.indexOf(hits.at(at)) + 1} of ${hits.length}`);
  }

  function fit(columns) {
    for (const column of columns) {
      const needs = grid.sheet.rows.map((row) => grid.room(row[column - 1]?.[0] ?? ""));
      format({ range: grid.address([1, column, grid.LAST[0], column]), width: grid.clamp(Math.max(...needs), 48, 600) });
    }
  }

  function history(redo) {
    grid.clip = null;
    grid.send("undo_edit", { redo }, showChange);
  }

  grid.actions = {
    format, sort, lines, find, fit, sum, say,
    undo: () => history(false),
    redo: () => history(true),
    clear: () => grid.send("set_cells", { range: grid.address(grid.used(grid.view.range)), rows: [[""]] }),
    bold: () => format({ bold: !active().bold }),
    currency: () => format({ format: "$#,##0.00" }),
    percent: () => format({ format: "0.00%" }),
    fewer: () => decimals(-1),
    more: () => decimals(1),
    ascending: () => sort(false),
    descending: () => sort(true),
    filter: () => grid.send("filter_rows", grid.sheet.filter ? {} : { range: grid.address(table()) }),
    removeDuplicates: () => grid.send("remove_duplicates", { range: grid.address(table()) }, say),
    fillDown: () => fill(0),
    fillRight: () => fill(1),
    formulas: () => (grid.formulas = !grid.formulas),
    addSheet() {
      const { sheets } = grid.book;
      grid.send("add_sheet", { sheet: sheets.at(-1).name }, () => grid.show(grid.book.sheets.length - 1));
    },
  };
})();
