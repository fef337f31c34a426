// The behaviour of the design system's controls. Listeners sit on the window, to outlive swaps.
(() => {
  const on = (type, selector, handle) =>
    addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    });
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  // A control ignores the later clicks of a double click that began on another. They were aimed at
  // whatever stood there before the first click changed the page.
  let firstClicked;
  function controlAt(target) {
    const found = target.closest?.("select") ?? target.closest?.("a, button, input, textarea, label, [data-open]");
    const control = found?.control ?? found;
    return control?.dataset.key ?? control;
  }
  for (const type of ["mousedown", "click", "dblclick"]) {
    addEventListener(type, (event) => {
      const control = controlAt(event.target);
      if (type === "mousedown" && event.detail === 1) firstClicked = control;
      if (event.detail < 2 || !control || control === firstClicked) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }, true);
  }

  on("click", "[data-close]", (button) => button.closest("dialog").close());
  on("change", "[data-autosubmit]", (field) => tellerbox.swapping || field.form.requestSubmit());

  // "/" goes to the page's search field.
  addEventListener("keydown", (event) => {
    const search = document.querySelector("[data-search]");
    if (event.key !== "/" || !search || event.target.closest("input[type=text], dialog")) return;
    event.preventDefault();
    search.focus();
    search.select();
  });

  // Grid cells edit as in a spreadsheet: a click selects all, Enter saves and moves down.
  on("mousedown", "input.cell", (cell, event) => {
    if (document.activeElement === cell) return;
    event.preventDefault();
    cell.focus();
    cell.select();
  });
  // Not on `change`, which a cell does not fire for the text that a swap put back in it.
  on("focusout", "input.cell", (cell) => {
    if (tellerbox.swapping || (cell.value === cell.defaultValue && !cell.dataset.unsaved)) return;
    cell.defaultValue = cell.value;
    cell.form.requestSubmit();
  });
  on("keydown", "input.cell", (cell, event) => {
    const move = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      cell.value = cell.defaultValue;
      cell.select();
    } else if (move) {
      event.preventDefault();
      const column = all(`input.cell[name=${cell.name}]`);
      const next = column[column.indexOf(cell) + move];
      cell.blur();
      (next ?? cell).focus();
      (next ?? cell).select();
    }
  });

  // Row selection, with shift for a range.
  let anchor;
  on("click", "[data-pick], [data-pick-all]", (box, event) => {
    const boxes = all("[data-pick]");
    const ends = [boxes.indexOf(anchor), boxes.indexOf(box)].sort((a, b) => a - b);
    let range = event.shiftKey && ends[0] >= 0 ? boxes.slice(ends[0], ends[1] + 1) : [];
    if ("pickAll" in box.dataset) range = boxes;
    for (const other of range) {
      other.checked = box.checked;
      other.dispatchEvent(new Event("input", { bubbles: true }));
    }
    anchor = box;
  });
  on("change", "[data-pick], [data-pick-all]", () => {
    const count = all("[data-pick]:checked").length;
    document.querySelector("[data-pick-all]").checked = count > 0 && count === all("[data-pick]").length;
    document.querySelector("[data-picked]").textContent = `${count} selected`;
    document.querySelector(".bulk").hidden = !count;
  });

  // A field that only some choices of another need names that field and those choices.
  on("change", "select", (select) => {
    for (const part of all(`[data-when="${select.name}"]`, select.form ?? document)) {
      part.hidden = !part.dataset.is.split(" ").includes(select.value);
      part.disabled = part.hidden;
    }
  });

  on("input", "input[type=range]", (slider) => {
    const amount = Number(slider.value).toLocaleString("en-US", { minimumFractionDigits: 2 });
    slider.parentElement.querySelector("output").textContent = slider.dataset.symbol + amount;
  });

  // A select's own type-ahead forgets after a second, so its outcome would depend on the pace
  // of typing. This one forgets at any other key or click.
  let typed = "";
  addEventListener("pointerdown", () => (typed = ""));
  addEventListener("keydown", (event) => {
    const select = event.target.closest("select");
    const letter = event.key.length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
    if (event.key === "Shift") return;
    if (!select || !letter || (event.key === " " && !typed)) return void (typed = "");
    event.preventDefault();
    const starting = (text) => [...select.options].find((o) => o.text.toLowerCase().startsWith(text));
    const key = event.key.toLowerCase();
    typed = starting(typed + key) ? typed + key : key;
    const option = starting(typed);
    if (!option) return;
    if (event.target !== select) return option.focus();
    if (option.selected) return;
    option.selected = true;
    select.dispatchEvent(new Event("change", { bubbles: true }));
  });

  memory.keep(() => [all("[data-pick]").indexOf(anchor), typed], ([at, text]) => ([anchor, typed] = [all("[data-pick]")[at], text]));

  // Suggestions under a text field.
  const suggestions = (field) => field.parentElement.querySelector("[role=listbox]");
  function suggest(field, text) {
    let room = text ? 6 : 0;
    for (const option of suggestions(field).children) {
      option.hidden = !(option.textContent.toLowerCase().includes(text) && room-- > 0);
      option.ariaSelected = "false";
    }
    suggestions(field).hidden = !all(":not([hidden])", suggestions(field)).length;
    field.ariaExpanded = String(!suggestions(field).hidden);
  }
  function accept(field, option) {
    field.value = option.dataset.value;
    suggest(field, "");
    if ("go" in field.dataset) field.form.requestSubmit();
  }
  on("input", "[data-suggest]", (field) => suggest(field, field.value.trim().toLowerCase()));
  on("focusout", "[data-suggest]", (field) => suggest(field, ""));
  on("mousedown", ".suggestions [role=option]", (option, event) => {
    event.preventDefault();
    accept(option.closest(".field").querySelector("input"), option);
  });
  on("keydown", "[data-suggest][aria-expanded=true]", (field, event) => {
    const options = all("[role=option]:not([hidden])", suggestions(field));
    const at = options.findIndex((option) => option.ariaSelected === "true");
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      const next = options.at((Math.max(at, move < 0 ? 0 : -1) + move) % options.length);
      for (const option of options) option.ariaSelected = String(option === next);
    } else if (event.key === "Enter" && at >= 0) accept(field, options[at]);
    else if (event.key === "Escape") suggest(field, "");
    else return;
    event.preventDefault();
  });

  // Rows ordered by drag. Pointer events, since a native drag image lives outside the page.
  let drag;
  on("pointerdown", "[data-reorder]", (row, event) => {
    if (event.button || event.target.closest("a, button:not(.grip)")) return;
    const rows = all("[data-reorder]", row.parentElement);
    const bottoms = rows.map((other) => other.getBoundingClientRect().bottom);
    drag = { row, rows, bottoms, y: event.clientY, from: rows.indexOf(row), to: rows.indexOf(row) };
  });
  function follow(event) {
    const { row, rows, bottoms, from } = drag;
    drag.to = Math.min(bottoms.filter((y) => y < event.clientY).length, rows.length - 1);
    rows.forEach((other, at) => {
      const shift = (at < from && at >= drag.to) - (at > from && at <= drag.to);
      other.style.translate = `0 ${other === row ? event.clientY - drag.y : shift * row.offsetHeight}px`;
    });
    row.classList.add("dragging");
  }
  addEventListener("pointermove", (event) => drag && follow(event));
  addEventListener("pointerup", (event) => {
    if (!drag) return;
    follow(event);
    if (drag.to !== drag.from) tellerbox.post(drag.row.dataset.reorder, { position: drag.to + 1 });
    else for (const row of drag.rows) row.style.translate = "";
    drag.row.classList.remove("dragging");
    drag = null;
  });
  on("keydown", ".grip", (grip, event) => {
    const url = grip.closest("[data-reorder]").dataset.reorder;
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const urls = () => all("[data-reorder]").map((row) => row.dataset.reorder);
    if (!urls()[urls().indexOf(url) + move]) return;
    event.preventDefault();
    // Counted from where the earlier presses leave the row.
    tellerbox.post(url, () => ({ position: Math.min(Math.max(urls().indexOf(url) + move + 1, 1), urls().length) }));
  });
})();
