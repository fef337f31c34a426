// The filings viewer: going to a place in a document, and selecting words to cite.
(() => {
  const one = (selector) => document.querySelector(selector);
  const cite = (fields) => tellerbox.post(one("[data-cite]").dataset.cite, fields);

  function arrive(moved) {
    selection = null;
    CSS.highlights.clear();
    for (const place of moved ? document.querySelectorAll("[data-scroll-to]") : []) {
      place.scrollIntoView({ block: place.dataset.scrollTo, container: "nearest" });
    }
  }
  addEventListener("swapped", (event) => arrive(event.detail.moved));
  addEventListener("DOMContentLoaded", () => arrive(true));

  addEventListener("keydown", (event) => {
    const field = one("[data-find]");
    if (field && event.key === "f" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      field.focus();
      field.select();
    } else if (event.target === field && event.key === "Enter" && field.value === field.defaultValue) {
      event.preventDefault();
      const step = `a[data-key="find.${event.shiftKey ? "previous" : "next"}"]`;
      if (one(step)) tellerbox.visit(() => one(step)?.href ?? location.href);
    } else if (event.key === "Escape") drop();
  });

  // The page draws its own selection, in whole words and within one paragraph. A native one
  // would scroll the pane by the wall clock when dragged to its edge.
  let selection = null;
  memory.keep();

  function offsetAt(paragraph, x, y) {
    const box = paragraph.getBoundingClientRect();
    if (y < box.top) return 0;
    if (y >= box.bottom) return paragraph.textContent.length;
    const caret = document.caretPositionFromPoint(Math.min(Math.max(x, box.left), box.right - 1), y);
    if (!caret || !paragraph.contains(caret.offsetNode)) return null;
    const before = new Range();
    before.setStart(paragraph, 0);
    before.setEnd(caret.offsetNode, caret.offset);
    return before.toString().length;
  }

  function point(paragraph, offset) {
    const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && offset > texts.currentNode.length) offset -= texts.currentNode.length;
    return [texts.currentNode, offset];
  }

  function stretch(event) {
    const { paragraph, anchor } = selection;
    const [text, head] = [paragraph.textContent, offsetAt(paragraph, event.clientX, event.clientY)];
    if (head === null) return;
    const [low, high] = [Math.min(anchor, head), Math.max(anchor, head)];
    const words = [...text.matchAll(/\S+/g)].filter((w) => low < high && w.index < high && w.index + w[0].length > low);
    selection.quote = "";
    CSS.highlights.clear();
    if (!words.length) return;
    const [start, end] = [words[0].index, words.at(-1).index + words.at(-1)[0].length];
    Object.assign(selection, { start, quote: text.slice(start, end) });
    const range = new Range();
    range.setStart(...point(paragraph, start));
    range.setEnd(...point(paragraph, end));
    CSS.highlights.set("selected", new Highlight(range));
  }

  function drop() {
    selection = null;
    CSS.highlights.clear();
    if (one("button.floating")) one("button.floating").hidden = true;
  }

  addEventListener("pointerdown", (event) => {
    if (event.target.closest("button.floating")) return;
    drop();
    // A drag may begin in the margin, just before the first word.
    const beside = () => document.elementFromPoint(event.clientX + 16, event.clientY)?.closest(".passage");
    const paragraph = (event.target.closest(".passage") ?? beside())?.querySelector("[data-passage]");
    if (!paragraph || event.button || event.target.closest("button")) return;
    selection = { paragraph, anchor: offsetAt(paragraph, event.clientX, event.clientY) ?? 0, held: true };
  });
  addEventListener("pointermove", (event) => selection?.held && stretch(event));
  addEventListener("pointerup", (event) => {
    if (!selection?.held) return;
    stretch(event);
    selection.held = false;
    const button = one("button.floating");
    button.style.left = `${Math.min(event.clientX, innerWidth - 100)}px`;
    button.style.top = `${Math.min(event.clientY + 16, innerHeight - 40)}px`;
    button.hidden = !selection.quote;
  });

  addEventListener("click", (event) => {
    const whole = event.target.closest("[data-cite-all]");
    if (whole) cite({ passage: whole.previousElementSibling.dataset.fact });
    if (!event.target.closest("button.floating") || !selection) return;
    const { paragraph, quote, start } = selection;
    cite({ passage: paragraph.dataset.fact, quote, start });
    drop();
  });
})();
