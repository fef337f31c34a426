// Draws the cells that are in view, and the selection, tabs and bars around them. The pane scrolls
// over an empty extent, and the grid follows it by whole rows and columns.
(() => {
  const [ROW, HEAD, GUTTER, WIDTH, DIGIT] = [22, 22, 44, 92, 7.6];
  const { element } = popup;
  const COLORS = ["#2f6fd0", "#c4452f", "#7d4bc4", "#1d8a55", "#b5367f"];
  let layout = null; // What is in view: `rows`, `columns`, and each column's left edge in `x`.
  let drawn = [];

  const pane = () => grid.part("grid:pane");
  const room = (text) => Math.ceil(text.length * DIGIT) + 10;

  // A column with no width of its own widens for its numbers, and any for formulas that are shown.
  function widths() {
    const widest = (column, text, most) => Math.min(Math.max(...grid.sheet.rows.map((row) => room(text(row[column - 1] ?? []) || ""))), most);
    return (grid.sheet[grid.formulas ? "wider" : "widths"] ??= grid.count(1, grid.LAST[1]).map((column) => {
      const own = grid.sheet.columns[column - 1]?.width || Math.max(WIDTH, widest(column, ([shown, , kind]) => kind === "number" && shown, 200));
      return grid.formulas ? Math.max(own, widest(column, ([, content]) => content?.startsWith("=") && content, 360)) : own;
    }));
  }
  const before = (column) => widths().slice(0, column - 1).reduce((sum, width) => sum + width, 0);
  const scrolling = () => (grid.sheet.scrolling ??= grid.shownRows(grid.sheet.frozen + 1, grid.LAST[0]));
  const frozen = () => grid.shownRows(1, grid.sheet.frozen);
  const pageful = () => Math.max(Math.floor((pane().clientHeight - HEAD) / ROW) - frozen().length, 1);
  const firstRow = () => Math.round(grid.view.scroll[1] / ROW);
  const firstColumn = () => grid.count(1, grid.LAST[1]).find((column) => before(column) >= grid.view.scroll[0] - 1) ?? grid.LAST[1];

  // Scrolls just far enough for a place to be wholly in view.
  function reveal([row, column]) {
    const at = scrolling().indexOf(row);
    const top = at < 0 ? firstRow() : grid.clamp(firstRow(), at - pageful() + 1, at);
    let left = Math.min(firstColumn(), column);
    while (left < column && before(column + 1) - before(left) > pane().clientWidth - GUTTER) left++;
    grid.view.scroll = [before(left), top * ROW];
  }

  function measure() {
    const [extent, view] = [".grid-extent", ".grid-view"].map((name) => grid.root.querySelector(name));
    const depth = Math.max(grid.sheet.rows.length - grid.sheet.hidden.size + 60, firstRow() + 3 * pageful());
    extent.style.height = `${Math.min(depth, scrolling().length + 1) * ROW + HEAD + frozen().length * ROW}px`;
    extent.style.width = `${before(grid.LAST[1] + 1) + GUTTER + WIDTH}px`;
    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop } = pane();
    view.style.cssText = `width:${width}px;height:${height}px`;
    if (String([scrollLeft, scrollTop]) !== String(grid.view.scroll)) pane().scrollTo(...grid.view.scroll);
    const rows = [...frozen(), ...scrolling().slice(firstRow(), firstRow() + pageful() + 1)];
    const start = before(firstColumn());
    const columns = grid.count(firstColumn(), grid.LAST[1]).filter((column) => before(column) - start + GUTTER < width);
    layout = { view, rows, columns, x: [...columns, columns.at(-1) + 1].map((column) => before(column) - start + GUTTER) };
  }

  // A number that does not fit is hashed out. A text runs on over empty cells.
  function cellAt(row, column) {
    const { shown, content, kind, bold, format, number } = grid.cell(row, column);
    const td = document.createElement("td");
    let [text, width] = [grid.formulas && content.startsWith("=") ? content : shown, widths()[column - 1]];
    const isNumber = kind === "number" && text === shown;
    for (let digits = 9; isNumber && !format && room(text) > width && digits > 3; digits--) text = String(Number(number.toPrecision(digits)));
    if (isNumber && room(text) > width + 6) text = "#".repeat(Math.max(Math.floor(width / 10), 1));
    const below = grid.cell(row + 1, column);
    const headsNumbers = bold && !grid.sheet.filter && room(text) <= width + 6 && (below.kind === "number" || (below.format && !below.shown));
    td.className = `${isNumber || headsNumbers ? "n" : text === shown ? kind : ""}${bold ? " b" : ""}`;
    if (text && !isNumber && !headsNumbers && kind === "text" && room(text) > width) {
      for (let next = column + 1; next <= grid.LAST[1] && !grid.filled(row, next) && room(text) > width; next++) width += widths()[next - 1];
      td.classList.toggle("runs", width > widths()[column - 1]);
      td.append(element("span", { style: `max-width:${width - 7}px` }, text));
    } else td.textContent = text;
    return td;
  }

  function table() {
    const { rows, columns, x } = layout;
    const heads = columns.map((column) => element("th", {
      "data-column": grid.letter(column), "data-key": `grid.${grid.letter(column)}`, style: `width:${widths()[column - 1]}px`,
    }, grid.letter(column), element("i")));
    const corner = element("th", { "data-key": "grid.all", "aria-label": "Select all", style: `width:${GUTTER}px` });
    const body = rows.map((row) => element("tr", {
      "data-key": `grid.${row}`, "data-fact": grid.sheet.fact + row, class: row === frozen().at(-1) && "last-frozen",
    }, element("th", { role: "rowheader", "data-key": `grid.${row}.head` }, String(row)), ...columns.map((column) => cellAt(row, column))));
    const kind = `grid${grid.sheet.hidden.size ? " filtered" : ""}`;
    return element("table", { class: kind, "data-key": "grid", "aria-label": grid.sheet.name, style: `width:${x.at(-1)}px` },
      element("thead", {}, element("tr", {}, corner, ...heads)), element("tbody", {}, ...body));
  }

  // The pixels of the part of a range that is in view, or null.
  function boxOf([top, left, bottom, right]) {
    const { rows, columns, x } = layout;
    const within = (list, first, last) => [list.findIndex((n) => n >= first), list.findLastIndex((n) => n <= last) + 1];
    const [[y0, y1], [x0, x1]] = [within(rows, top, bottom), within(columns, left, right)];
    return y0 < 0 || x0 < 0 || y1 <= y0 || x1 <= x0 ? null : { left: x[x0], top: HEAD + y0 * ROW, width: x[x1] - x[x0], height: (y1 - y0) * ROW };
  }
  const placed = (box) => Object.entries(box).map(([side, px]) => `${side}:${px}px;`).join("");
  function outline(kind, range, style = "", ...children) {
    const box = range && boxOf(range);
    return box ? [element("div", { class: `outline ${kind}`, style: placed(box) + style }, ...children)] : [];
  }

  function marks() {
    const { range, active } = grid.view;
    const { filter } = grid.sheet;
    const arrows = (filter ? grid.count(filter.range[1], filter.range[3]) : []).flatMap((column) => {
      const [on, name] = [filter.criteria.some((one) => one.column === column), grid.cell(filter.range[0], column).shown || grid.letter(column)];
      const button = element("button", { type: "button", "data-key": `grid.filter.${grid.letter(column)}`, "data-filter": column, "aria-pressed": String(on), "aria-label": `Filter ${name}` });
      return outline("arrow", [filter.range[0], column, filter.range[0], column], "", button);
    });
    const cornerShows = layout.rows.at(-1) >= range[2] && layout.columns.at(-1) >= range[3];
    const handle = cornerShows && !grid.edit ? [element("b", { role: "button", "data-key": "grid.handle", "aria-label": "Fill handle" })] : [];
    const clip = grid.clip?.book === grid.id && grid.clip.sheet === grid.sheet.name && grid.clip.marked ? grid.clip.range : null;
    const isHome = !grid.edit || grid.edit.index === grid.index;
    const [names, box] = [grid.suggested().names, isHome && boxOf(grid.span(active, active))];
    const hints = names.length && box ? [element("ul", { class: "hints", style: placed({ left: box.left, top: box.top + ROW + 3 }) }, ...names.map((name) => element("li", {}, name)))] : [];
    return [
      ...arrows,
      ...(isHome ? outline(grid.isCell(range) ? "selected" : "selected many", range, "", ...handle) : []),
      ...(grid.isCell(range) || !isHome ? [] : outline("active", grid.span(active, active))),
      ...outline("copied", clip),
      ...outline("filling", grid.filling),
      ...grid.referred().flatMap((cells, at) => outline("referred", cells, `color:${COLORS[at % COLORS.length]}`)),
      ...hints,
    ];
  }

  function status() {
    const [top, left, bottom, right] = grid.used(grid.view.range);
    const cells = grid.shownRows(top, bottom).flatMap((row) => grid.count(left, right).map((column) => grid.cell(row, column))).filter((cell) => cell.shown);
    const numbers = cells.filter((cell) => cell.kind === "number");
    if (cells.length < 2) return cells[0]?.fault ?? "";
    if (!numbers.length) return `Count: ${cells.length}`;
    const [sum, { format }] = [numbers.reduce((all, cell) => all + cell.number, 0), numbers[0]];
    const style = format.includes("$") ? { style: "currency", currency: "USD" } : { style: format.includes("%") ? "percent" : "decimal", maximumFractionDigits: 4 };
    const written = new Intl.NumberFormat("en-US", { ...style, signDisplay: "negative" }).format;
    return `Average: ${written(sum / numbers.length)} · Count: ${cells.length} · Sum: ${written(sum)}`;
  }

  function bars() {
    const { range, active } = grid.view;
    const [editor, bar, name] = ["editor", "formula", "name"].map((key) => grid.part(`sheet.${key}`));
    const box = (!grid.edit || grid.edit.index === grid.index) && boxOf(grid.span(active, active));
    if (!grid.edit) bar.value = grid.cell(...active).content;
    if (document.activeElement !== name) name.value = grid.address(grid.edit ? grid.span(grid.edit.place, grid.edit.place) : range);
    if (box) box.width = Math.min(Math.max(box.width, room(editor.value) + 14), layout.view.clientWidth - box.left);
    editor.style.cssText = box ? placed(box) : "";
    editor.classList.toggle("open", Boolean(grid.edit && box));
    grid.part("sheet.status").textContent = grid.said || status();
    for (const key of ["undo", "redo"]) grid.part(`sheet.${key}`).ariaDisabled = String(!grid.book[key]);
    grid.part("sheet.bold").ariaPressed = String(grid.cell(...active).bold);
    grid.part("sheet.filter").ariaPressed = String(Boolean(grid.sheet.filter));
  }

  function draw() {
    if (!grid.book) return;
    measure();
    const { view, rows, columns } = layout;
    const state = [grid.book, grid.index, String(rows), String(layout.x), columns[0], grid.formulas, grid.sheet.stamp];
    if (state[0] !== drawn[0] || state[1] !== drawn[1]) {
      const tab = ({ name }, at) => element("button", { type: "button", "data-key": `tabs.${name}`, "data-tab": at, "aria-current": at === grid.index && "page" }, name);
      grid.root.querySelector(".sheet-tabs").replaceChildren(...grid.book.sheets.map(tab));
    }
    if (state.some((part, at) => part !== drawn[at])) view.replaceChildren(table(), element("div"));
    drawn = state;
    const [top, left, bottom, right] = grid.view.range;
    const [heads, ...lines] = view.firstChild.rows;
    columns.forEach((column, at) => heads.cells[at + 1].classList.toggle("on", column >= left && column <= right));
    rows.forEach((row, at) => lines[at].cells[0].classList.toggle("on", row >= top && row <= bottom));
    view.lastChild.replaceChildren(...marks());
    bars();
  }

  // The place under the pointer. A heading's row or column is 0, unless a drag is under way, when
  // the grid goes on beyond its edges.
  function placeAt({ clientX, clientY }, dragging) {
    const { view, rows, columns, x } = layout;
    const { left, top } = view.getBoundingClientRect();
    const [line, across] = [Math.floor((clientY - top - HEAD) / ROW), x.findLastIndex((edge) => edge <= clientX - left)];
    const row = rows[line] ?? (line >= 0 ? rows.at(-1) + line - rows.length + 1 : dragging ? Math.max(rows[0] + line + 1, 1) : 0);
    const column = across >= 0 ? columns[0] + across : dragging ? Math.max(columns[0] - 1, 1) : 0;
    return [Math.min(row, grid.LAST[0]), Math.min(column, grid.LAST[1])];
  }

  addEventListener("scroll", (event) => {
    if (!grid.book || event.target !== pane()) return;
    grid.view.scroll = [event.target.scrollLeft, event.target.scrollTop];
    draw();
  }, true);
  addEventListener("resize", draw);
  Object.assign(grid, { draw, reveal, placeAt, pageful, widths, room, ROW });
})();
