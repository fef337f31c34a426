// The sheet's menus, and the small forms that filter a column and rename a sheet.
(() => {
  const { element } = popup;
  const { actions } = grid;
  const MOST_LISTED = 300;
  const drawing = (list) => list.map((item) => item && [item[0], () => (item[1](), grid.draw()), item[2]]);
  const menu = (point, list) => popup.menu(point, drawing(list));
  const text = (key, label, value = "") =>
    element("input", { type: "text", "data-key": key, "aria-label": label, placeholder: label, value, autocomplete: "off", spellcheck: "false", maxlength: 200 });

  // Enter, or its button, closes it and calls `apply`.
  function form(point, key, apply, ...parts) {
    const submit = () => (popup.close(), apply());
    const buttons = element("footer", {},
      element("button", { type: "button", class: "primary", "data-key": `${key}.submit`, onclick: submit }, "OK"),
      element("button", { type: "button", "data-key": `${key}.cancel`, onclick: popup.close }, "Cancel"));
    const onkeydown = (event) => event.key === "Enter" && event.target.matches("input") && (event.preventDefault(), event.stopPropagation(), submit());
    popup.show(point, element("div", { role: "dialog", "aria-label": key, "data-key": key, onkeydown }, ...parts, buttons));
  }

  const FORMATS = [
    ["General", ""], ["Number", "#,##0.00"], ["Currency", "$#,##0.00"], ["Accounting", "$#,##0.00;($#,##0.00)"],
    ["Percent", "0.00%"], ["Date", "mm/dd/yyyy"], ["ISO date", "yyyy-mm-dd"], ["Month", "mmm yyyy"],
  ];
  const EXAMPLES = ["1234.5", "1,234.50", "$1,234.50", "($1,234.50)", "12.50%", "03/14/2026", "2026-03-14", "Mar 2026"];

  actions.formats = (point) => menu(point, FORMATS.map(([label, format], at) => [label, () => actions.format({ format }), EXAMPLES[at]]));

  // Whole rows offer only rows, and whole columns only columns.
  function lineItems(verb) {
    const [top, left, bottom, right] = grid.view.range;
    const kinds = right - left + 1 === grid.LAST[1] ? ["rows"] : bottom - top + 1 === grid.LAST[0] ? ["columns"] : ["rows", "columns"];
    return kinds.map((kind) => [`${verb === "insert" ? "Insert" : "Delete"} ${kind}`, () => actions.lines(verb, kind)]);
  }
  actions.askLines = (verb) => {
    const items = lineItems(verb);
    if (items[1]) menu(popup.below(grid.part("sheet.cells")), items);
    else items[0][1]();
  };

  actions.cells = (point) => menu(point, [
    ["Cut", actions.cut, "Ctrl+X"], ["Copy", actions.copy, "Ctrl+C"], ["Paste", actions.paste, "Ctrl+V"],
    ["Paste values", actions.pasteValues, "Ctrl+Shift+V"], ["Clear contents", actions.clear, "Delete"], null,
    ["Fill down", actions.fillDown, "Ctrl+D"], ["Fill right", actions.fillRight, "Ctrl+R"], null,
    ...lineItems("insert"), ...lineItems("delete"), null, ["Remove duplicates", actions.removeDuplicates],
    ["Fit column width", () => actions.fit(grid.count(grid.view.range[1], grid.used(grid.view.range)[3]))],
  ]);

  actions.view = (point) => menu(point, [
    [grid.formulas ? "Show values" : "Show formulas", actions.formulas, "Ctrl+`"], null,
    ["Freeze top row", () => actions.format({ frozen: 1 })],
    ["Freeze rows above", () => actions.format({ frozen: grid.view.active[0] - 1 })],
    ["Unfreeze", () => actions.format({ frozen: 0 })],
  ]);

  actions.functions = (point) => popup.show(point, element("div", {}, grid.root.querySelector("template").content.cloneNode(true)));

  actions.rename = (point) => {
    const name = text("tab.name", "Sheet name", grid.sheet.name);
    form(point, "tab", () => grid.send("rename_sheet", { name: name.value }, () => (grid.clip = null)), name);
  };

  actions.tab = (point) => menu(point, [
    ["Rename", () => actions.rename(point)], ["Insert a sheet", actions.addSheet], ["Delete", () => grid.send("delete_sheet", {})],
  ]);

  // It lists what the other columns' criteria leave, if this column has none yet.
  actions.criterion = (column) => {
    const arrow = grid.part(`grid.filter.${grid.letter(column)}`);
    if (!arrow) return;
    const { range, criteria } = grid.sheet.filter;
    const old = criteria.find((one) => one.column === column);
    const rows = old ? grid.count(range[0] + 1, range[2]) : grid.shownRows(range[0] + 1, range[2]);
    const cells = rows.map((row) => grid.cell(row, column));
    cells.sort((a, b) => (a.kind === "number" && b.kind === "number" ? a.number - b.number : a.kind.localeCompare(b.kind) || a.shown.localeCompare(b.shown, "en")));
    const values = [...new Set(cells.map((cell) => cell.shown))];
    const ticked = new Set(old?.values ?? values);
    const [search, condition] = [text("criterion.search", "Search"), text("criterion.condition", "Condition, such as >100", old?.condition)];
    const list = element("div", { "data-pane": "", "data-key": "criterion:pane", class: "choices", tabindex: 0 });
    const matching = () => values.filter((value) => value.toLowerCase().includes(search.value.toLowerCase()));

    function box(key, label, own) {
      const input = element("input", { type: "checkbox", "data-key": key, onchange() {
        for (const value of own) ticked[input.checked ? "add" : "delete"](value);
        tick();
      } });
      return Object.assign(element("label", { class: "check" }, input, label), { own });
    }
    const tick = () => [...list.children].forEach((label) => (label.control.checked = label.own.every((value) => ticked.has(value))));
    (search.oninput = () => {
      const boxes = matching().slice(0, MOST_LISTED).map((value) => box(`criterion.is.${value}`, value || "(Blanks)", [value]));
      list.replaceChildren(box("criterion.all", "(Select all)", matching()), ...boxes);
      tick();
    })();

    const send = (fields) => grid.send("filter_rows", { range: grid.address(range), column: grid.letter(column), ...fields }, (receipt) => {
      actions.say(receipt);
      grid.view.scroll[1] = 0;
    });
    const apply = () => {
      const kept = matching().filter((value) => ticked.has(value));
      send({ values: kept.length < values.length ? kept : null, condition: condition.value });
    };
    form(popup.below(arrow.parentElement), "criterion", apply, ...popup.items([
      ["Sort A to Z", () => actions.sort(false, range, column)], ["Sort Z to A", () => actions.sort(true, range, column)],
      ["Clear filter", () => send({})], null,
    ]), search, list, condition);
  };
})();
