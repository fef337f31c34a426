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
  addEventListener("swapped", arrive);
  addEventListener("DOMContentLoaded", arrive);
})();
