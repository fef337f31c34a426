// Shows one row of the page at a time. The address names it, so a step can be linked to.
(() => {
  const thumbs = [...document.querySelectorAll(".strip a")];
  const parts = (row) => document.querySelectorAll(`[data-row="${row}"]`);
  const divergence = thumbs.findIndex((thumb) => thumb.matches(".first"));
  let at = 0;

  function show(row) {
    for (const part of parts(at)) part.hidden = true;
    thumbs[at].removeAttribute("aria-current");
    at = Math.min(Math.max(row, 0), thumbs.length - 1);
    for (const part of parts(at)) part.hidden = false;
    thumbs[at].setAttribute("aria-current", "step");
    thumbs[at].scrollIntoView({ block: "nearest", inline: "center" });
    for (const part of [...parts(at - 1), ...parts(at + 1)]) {
      for (const image of part.querySelectorAll("img")) image.loading = "eager";
    }
  }

  function go(row) {
    show(row);
    history.replaceState(null, "", `#${at}`);
  }

  const follow = () => show(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : Math.max(divergence, 0));

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    go(Number(link.hash.slice(1)));
  });

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = { ArrowRight: at + 1, j: at + 1, ArrowLeft: at - 1, k: at - 1, Home: 0, End: Infinity };
    if (divergence >= 0) rows.d = divergence;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key in rows) go(rows[key]);
    else if (key === "m") document.body.classList.toggle("bare");
    else return;
    event.preventDefault();
  });

  addEventListener("hashchange", follow);
  follow();
})();
