// Lists what a user could not read or reach on the page, or in its dialog.
() => {
  const root = document.querySelector("dialog:modal") ?? document.body;
  const faults = new Set();
  const note = (fault, e) => {
    const column = e.closest("td, th") && e.closest("table").rows[0].cells[e.closest("td, th").cellIndex];
    const name = column ? `${e.closest("table").dataset.key}:${column.dataset.column}` : e.dataset.key;
    faults.add(`${fault}: ${e.localName} ${name ?? `${e.className} ${e.textContent.replace(/\s+/g, " ").slice(0, 24)}`}`);
  };
  // A sheet's grid is meant to run past its pane.
  const shown = (selector) => [...root.querySelectorAll(selector)].filter((e) => e.checkVisibility() && !e.closest(".grid-frame"));

  for (const e of [root, ...shown(":not(svg, svg *, figure *, select *, td *, input, .unseen, [data-pane], .passage)")]) {
    const style = getComputedStyle(e);
    if (style.display === "inline") continue;
    // A name or a memo may end in an ellipsis. A heading, figure, date, id or button may not.
    const exact = e.matches("th, td.n, td:has(button)") || (e.matches("td") && /^\d/.test(e.textContent) && /\d{4}/.test(e.textContent))
      || (e.matches("td") && /^[A-Z]\d+$/.test(e.textContent));
    const mayEnd = style.textOverflow === "ellipsis" && !exact;
    if (e.matches("td, th") && !mayEnd) {
      const content = new Range();
      content.selectNodeContents(e);
      const room = e.getBoundingClientRect().right - parseFloat(style.paddingRight) - parseFloat(style.borderRightWidth);
      if (!e.querySelector(".unseen") && content.getBoundingClientRect().right > room + 0.1) note("cut off", e);
    } else if (!mayEnd && !e.matches("figure") && e.scrollWidth > e.clientWidth + 1) note("spills sideways", e);
    if (e.matches(".card, body, .frame, header, footer") && e.scrollHeight > e.clientHeight + 1) note("spills down", e);
  }
  for (const pane of shown("[data-pane]:not(.pinned)")) {
    // A table may have to scroll to its row's buttons, but not to its figures.
    const buttons = pane.querySelector(":scope > table th[data-column=actions]")?.offsetWidth ?? 0;
    if (pane.scrollWidth > pane.clientWidth + buttons) note("scrolls sideways", pane);
  }
  for (const e of shown("input[type=text], select")) if (e.offsetWidth < 48) note("too narrow", e);

  const repeats = "tbody tr:nth-child(n + 3):not(:last-child) *, .paper *, .contents a:nth-child(n + 3):not(:last-child)";
  for (const e of shown(`:is(a[href], button, input, select, textarea):not(:disabled, select *, ${repeats})`)) {
    const hit = () => {
      const { left, top, width, height } = e.getClientRects()[0];
      return e.contains(document.elementFromPoint(left + Math.min(width / 2, 20), top + height / 2));
    };
    if (!hit()) e.scrollIntoView({ block: "center", inline: "end" });
    if (!hit()) note("out of reach", e);
  }
  return [...faults];
}
