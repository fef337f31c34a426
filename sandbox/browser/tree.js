// Describes elements by role, name and grid box. It only reads: no pixel or focus changes.
(() => {
  const TAGS = {
    A: "link", ASIDE: "complementary", BUTTON: "button", DIALOG: "dialog", H1: "heading",
    H2: "heading", IMG: "img", LI: "listitem", MAIN: "main", NAV: "navigation", OPTION: "option",
    OUTPUT: "status", SELECT: "combobox", TABLE: "table", TD: "cell", TEXTAREA: "textbox",
    TH: "columnheader", TR: "row",
  };
  const INPUTS = { checkbox: "checkbox", radio: "radio", range: "slider" };
  const CONTROLS = "a, button, input, select, option, textarea, [role=option]";
  const CONTAINERS = "aside, dialog, main, nav, table, tr, form, ul, [data-pane]";

  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  const roleOf = (e) =>
    e.getAttribute("role") ?? (e.tagName === "INPUT" ? (INPUTS[e.type] ?? "textbox") : TAGS[e.tagName]);

  function nameOf(e) {
    const labeller = e.labels?.[0] ?? document.getElementById(e.getAttribute("aria-labelledby"));
    const named = e.getAttribute("aria-label") ?? e.getAttribute("alt") ?? labeller?.textContent;
    return tidy(named ?? (e.matches(CONTAINERS) ? "" : e.textContent));
  }

  function keyOf(e) {
    if (e.dataset.key) return e.dataset.key;
    if (e.tagName === "OPTION") return `${e.closest("select").dataset.key}=${e.value}`;
    const row = e.tagName === "TD" && e.parentElement.dataset.key;
    return row ? `${row}:${e.closest("table").rows[0].cells[e.cellIndex].dataset.column}` : null;
  }

  const screen = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
  const overlap = (a, b) => ({
    left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
  });
  const toGrid = (r) =>
    [r.left / innerWidth, r.top / innerHeight, r.right / innerWidth, r.bottom / innerHeight]
      .map((share) => Math.round(share * 1000));

  // Whether a click at the middle of `rect`, moved down by `dy`, would land in the element.
  const uncovered = (e, rect, dy = 0) =>
    e.contains(document.elementFromPoint((rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2 + dy));

  function describe(e, rect = overlap(e.getBoundingClientRect(), screen())) {
    const role = roleOf(e) ?? (e.matches(CONTAINERS) ? "group" : "text");
    return { key: keyOf(e), role, name: nameOf(e), box: toGrid(rect) };
  }

  function detail(e, node) {
    const states = {
      checked: e.checked, selected: e.selected || e.ariaSelected === "true",
      pressed: e.ariaPressed === "true", expanded: e.matches("select:open, [aria-expanded=true]"),
      disabled: e.disabled || e.ariaDisabled === "true", invalid: e.ariaInvalid === "true",
      current: e.ariaCurrent, focused: e === document.activeElement,
    };
    node.states = Object.keys(states).filter((state) => states[state]);
    if (e.tagName === "SELECT") node.value = e.selectedOptions[0]?.text ?? "";
    else if (e.matches("input:not([type=checkbox]), textarea")) node.value = e.value;
    if (e.type === "range") node.range = [Number(e.min), Number(e.max)];
    if ("pane" in e.dataset) {
      const rest = [e.scrollHeight - e.clientHeight - e.scrollTop, e.scrollWidth - e.clientWidth - e.scrollLeft];
      node.overflow = [e.scrollTop, rest[0], e.scrollLeft, rest[1]].map((px) => Math.max(0, Math.round(px)));
    }
    return node;
  }

  // `spoken` is true inside a node whose name already holds the text.
  function walk(e, clip, spoken) {
    if (e.ariaHidden === "true" || e.matches(".unseen") || !e.checkVisibility()) return [];
    const whole = e.getBoundingClientRect();
    const rect = overlap(whole, clip);
    const [width, height] = [rect.right - rect.left, rect.bottom - rect.top];
    const hasText = [...e.childNodes].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim());
    const listed = roleOf(e) || e.dataset.key || (hasText && !spoken);
    if (listed && (width <= 0 || height <= 0)) return [];
    const readable = height >= Math.min(whole.height * 0.7, 20) && width >= Math.min(whole.width, 12);
    if (listed && !readable && (e.tagName === "TR" || !e.matches(CONTAINERS))) return [];
    if (e.matches(CONTROLS) && !e.matches(":disabled, select:open") && !uncovered(e, rect)) return [];

    let inner = "pane" in e.dataset ? rect : clip;
    if (e.tagName === "TBODY") { // A sticky header hides the rows beneath it.
      const top = e.parentElement.rows[0].cells[0].getBoundingClientRect().bottom;
      inner = { ...clip, top: Math.max(clip.top, top) };
    }
    if (e.tagName === "TR" && e.closest(".pinned")) { // So does a pinned first column its neighbours.
      const beside = { ...inner, left: Math.max(inner.left, e.cells[0].getBoundingClientRect().right) };
      const clear = (cell) => { const r = cell.getBoundingClientRect(); return r.left >= beside.left - 8 && r.right <= beside.right + 8; };
      const children = [...e.cells].flatMap((cell, at) => (!at ? walk(cell, inner) : clear(cell) ? walk(cell, beside) : []));
      return [{ ...detail(e, describe(e, rect)), children }];
    }
    if (e.tagName === "IMG") {
      const crop = [[rect.left, rect.top], [rect.right, rect.bottom]]
        .flatMap(([x, y]) => [(x - whole.left) / whole.width, (y - whole.top) / whole.height]);
      return [{ ...describe(e, rect), crop }];
    }
    const named = spoken || (listed && !e.matches(`${CONTAINERS}, [role=img]`));
    const children = e.tagName === "SELECT" ? options(e) : [...e.children].flatMap((c) => walk(c, inner, named));
    return listed ? [{ ...detail(e, describe(e, rect)), children }] : children;
  }

  function options(select) {
    const shown = (option) => [-6, 6].every((dy) => uncovered(option, option.getBoundingClientRect(), dy));
    return select.matches(":open") ? [...select.options].filter(shown).map((o) => detail(o, describe(o))) : [];
  }

  const reported = new Set(); // An episode is one document.

  window.__elements = {
    // The nearest thing with a meaning around an event's target.
    target(e) {
      const around = e.closest?.(`${CONTROLS}, td, th, [data-key]`);
      if (!around) return null;
      const target = describe(around.closest("select > button") ? around.closest("select") : around);
      return { ...target, name: target.name.slice(0, 200) };
    },
    // The facts in view that were not at an earlier call. Each costs a hit test, which is slow.
    newFacts() {
      const [width, height] = [innerWidth, innerHeight];
      const found = [];
      for (const e of document.querySelectorAll("[data-fact]")) {
        if (reported.has(e.dataset.fact)) continue;
        const { left, right, top, bottom } = e.getBoundingClientRect();
        const middle = (top + bottom) / 2;
        if (middle <= 0 || middle >= height || left >= width || right <= 0) continue;
        if (!uncovered(e, { left: Math.max(left, 0), right: Math.min(right, width), top, bottom })) continue;
        reported.add(e.dataset.fact);
        found.push(e.dataset.fact);
      }
      return found;
    },
    tree() {
      const children = walk(document.querySelector("dialog:modal") ?? document.body, screen(), false);
      return { role: "document", name: document.title, box: [0, 0, 1000, 1000], children };
    },
  };
})();
