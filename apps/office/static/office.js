// Another thread is read from its top, and a document scrolls to the match that was found.
(() => {
  let thread;
  memory.keep(() => [thread], ([open]) => (thread = open ?? undefined));
  function arrive() {
    const pane = document.querySelector("[data-thread]");
    if (pane?.dataset.thread !== thread) pane?.scrollTo(0, 0);
    thread = pane?.dataset.thread;
    document.querySelector(".printed [data-current]")?.scrollIntoView({ block: "center" });
  }

  // Writing a message, as in Outlook: Tab or Enter takes a suggestion, only Ctrl+Enter sends from a
  // field, and it takes a second Escape to throw text away.
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const body = target.closest?.("dialog")?.querySelector("textarea.composing");
    if (!body) return;
    const list = target.ariaExpanded === "true" && target.matches("input") && target.parentElement.querySelector("[role=listbox]");
    const option = list && (list.querySelector("[aria-selected=true]") ?? list.querySelector(":not([hidden])"));
    if (option && (key === "Tab" || key === "Enter") && !target.value.includes("@")) target.value = option.dataset.value;
    if (key === "Enter" && (event.ctrlKey || event.metaKey)) body.form.requestSubmit();
    else if (key === "Enter" && target.matches("input") && !list?.querySelector?.("[aria-selected=true]")) {
      const fields = [...body.form.querySelectorAll("input[type=text], textarea")];
      fields[fields.indexOf(target) + 1].focus();
    } else if (key === "Escape" && body.value && !list && !target.closest("select") && !body.form.querySelector(".unsent")) {
      body.form.querySelector(".body").prepend(popup.element("p", { class: "banner unsent", role: "alert" }, "This has not been sent. Press Escape again to discard it."));
    } else return;
    event.preventDefault();
  }, true);

  addEventListener("swapped", arrive);
  addEventListener("DOMContentLoaded", arrive);
})();
