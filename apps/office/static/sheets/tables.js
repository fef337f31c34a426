// Lets any app's table be copied as cells, or opened as a workbook.
(() => {
  const TABLE = "table:not(.grid)";
  const FIGURE = /^[-+]?\$?[\d,.]*%?$/;
  let chosen = null; // The rows that a menu is copying.

  // A text that a sheet would take for a formula is marked as text.
  function textOf(cell) {
    const text = (cell.querySelector("input[type=text]")?.value ?? cell.innerText).replace(/[↑↓]/g, "").replace(/\s+/g, " ").trim();
    return /^[-+=@']/.test(text) && !FIGURE.test(text) ? `'${text}` : text;
  }

  // It leaves out the columns that hold only controls or pictures.
  function cellsOf(rows) {
    const table = rows[0].closest("table");
    const spread = (row) => [...row.cells].flatMap((cell) => [textOf(cell), ...Array(cell.colSpan - 1).fill("")]);
    const body = [...table.rows].slice(1).map(spread);
    const kept = [...table.rows[0].cells].map((top, at) => !top.querySelector(".unseen") && body.some((row) => row[at]));
    return rows.map((row) => spread(row).filter((_, at) => kept[at]));
  }

  function selectedRows(target) {
    const selection = getSelection();
    if (target.matches("input[type=text], textarea")) return [];
    const cells = [...document.querySelectorAll(`${TABLE} :is(td, th)`)].filter((cell) => selection.containsNode(cell, true));
    const table = cells[0]?.closest("table");
    if (cells.length > 1 && table.contains(selection.anchorNode) && table.contains(selection.focusNode)) {
      return [...new Set(cells.map((cell) => cell.parentElement))];
    }
    return selection.toString() ? [] : [...document.querySelectorAll("tr:has([data-pick]:checked)")];
  }

  addEventListener("copy", (event) => {
    const rows = chosen ?? selectedRows(document.activeElement);
    if (!rows.length) return;
    event.clipboardData.setData("text/plain", cellsOf(rows).map((row) => row.join("\t")).join("\n"));
    event.preventDefault();
  });

  addEventListener("keydown", (event) => {
    if (event.key !== "a" || !(event.ctrlKey || event.metaKey) || event.target.matches("input[type=text], textarea")) return;
    const table = event.target.closest("[data-pane]")?.querySelector(`:scope > ${TABLE}`);
    if (!table) return;
    event.preventDefault();
    getSelection().selectAllChildren(table);
  });

  function copy(rows) {
    chosen = rows;
    document.execCommand("copy");
    chosen = null;
  }

  addEventListener("contextmenu", (event) => {
    const table = event.target.closest(TABLE);
    if (!table || event.target.closest("dialog, input[type=text]")) return;
    event.preventDefault();
    const report = document.querySelector("[data-report]");
    const open = () => tellerbox.post("/office/sheets/new", { name: (table.ariaLabel ?? "Table").slice(0, 80), rows: JSON.stringify(cellsOf([...table.rows])) });
    popup.menu([event.clientX, event.clientY], [
      ["Copy row", () => copy([event.target.closest("tr")])],
      ["Copy table", () => copy([...table.rows])],
      ["Open in Sheets", report && table.closest("[data-main]") ? () => report.click() : open],
    ]);
  });

  addEventListener("click", (event) => {
    const url = event.target.closest("[data-report]")?.dataset.report;
    if (url) tellerbox.post(url, {});
  });
})();
