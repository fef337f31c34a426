// Runs in the agent's page before the apps' own scripts. It tells when the page is done, and
// keeps out whatever would reach beyond this tab or vary with time.
(() => {
  const listen = (type, handle) => addEventListener(type, handle, { capture: true, passive: type === "wheel" });

  // A page is used again, and each episode is one document. These would outlive it.
  if (location.protocol.startsWith("http")) {
    sessionStorage.clear();
    localStorage.clear();
    window.name = "";
  }

  const still = new CSSStyleSheet();
  still.replaceSync(`*, ::before, ::after { caret-animation: manual !important;
    transition: none !important; animation: none !important; scroll-behavior: auto !important }`);
  document.adoptedStyleSheets = [still];

  // There is one tab, so a link that would open another opens here. A native drag would take the
  // pointer away from the page.
  listen("dragstart", (event) => event.preventDefault());
  for (const type of ["click", "auxclick"]) {
    listen(type, (event) => {
      const link = event.target.closest?.("a[href]");
      const plain = !(event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
      if (!link || plain || event.button === 2) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      link.click();
    });
  }

  // A selection dragged to a pane's edge would scroll it by the wall clock. So on a page that can
  // scroll, text outside fields is selected by double click, triple click or keys, not by drag.
  let pressed = false;
  const scrolls = (pane) => pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth;
  listen("mousedown", (event) => (pressed = event.detail === 1));
  listen("mouseup", () => (pressed = false));
  listen("selectstart", (event) => {
    if (!pressed || editing() || ![...document.querySelectorAll("[data-pane]")].some(scrolls)) return;
    event.preventDefault();
    getSelection().removeAllRanges();
  });

  // The browser's clipboard is shared by all its contexts, so each page gets its own. The page's
  // scripts are sent an event that carries this one.
  for (const type of ["copy", "cut", "paste"]) {
    listen(type, (event) => {
      if (!event.isTrusted) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      const clipboardData = new DataTransfer();
      if (type === "paste") clipboardData.setData("text/plain", __sandbox.clipboard);
      const own = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true });
      if (!event.target.dispatchEvent(own)) __sandbox.clipboard = clipboardData.getData("text/plain");
      else if (type === "paste") __sandbox.clipboard && document.execCommand("insertText", false, __sandbox.clipboard);
      else if (getSelection().toString()) {
        __sandbox.clipboard = getSelection().toString();
        if (type === "cut") document.execCommand("delete");
      }
    });
  }

  const editing = () => document.activeElement.matches("input[type=text]:not([readonly]), textarea");

  // An action's target is noted as its first event arrives, which spares a round trip before it.
  let targets = {};
  let onScrollbar = false;
  for (const type of ["pointermove", "pointerdown", "pointerup", "wheel", "keydown", "beforeinput"]) {
    listen(type, (event) => {
      const element = type === "wheel" ? (event.target.closest("[data-pane]") ?? event.target) : event.target;
      targets[type] ??= __elements.target(element);
      if (type === "pointerdown") onScrollbar = element.matches("[data-pane], select");
    });
  }

  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

  // The compositor takes a wheel, and tells the page a frame or two later. One that moved nothing
  // gives no sign.
  let scrolled = Promise.withResolvers();
  listen("scrollend", () => "wheel" in targets && scrolled.resolve());
  const wheelDone = () => Promise.race([scrolled.promise, frame().then(frame)]);

  // Until it is drawn, the compositor gives a click on one of these to any scrollbar beneath it.
  let overlay = null;
  function overlaid() {
    const before = overlay;
    overlay = document.querySelector("select:open, [role=listbox]:not([hidden]), .popup") ?? document.querySelector("dialog:modal");
    return overlay && (overlay !== before || !overlay.matches("dialog"));
  }

  // Whether a real space has been pressed, and nothing has happened on the page since.
  let spaceIsIdle = false;
  listen("keydown", (event) => {
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (event.isTrusted && event.key === " " && plain) spaceIsIdle = true;
  });
  for (const type of ["scroll", "click", "focusin", "focusout", "change", "pointerdown", "swapped"]) {
    listen(type, () => (spaceIsIdle = false));
  }

  window.__sandbox = {
    frame,
    clipboard: "",
    // A page may take this chord for itself, as a sheet does to fill to the right.
    controlR() {
      const event = new KeyboardEvent("keydown", { key: "r", ctrlKey: true, bubbles: true, cancelable: true });
      if (document.activeElement.dispatchEvent(event)) tellerbox.reload();
    },
    // Outside a field, a character does only what the page's scripts do with it, so it needs no
    // real key, which is far slower. A space may also scroll or press. Returns how many were taken.
    async pressKeys(text) {
      let taken = 0;
      for (const key of text) {
        const focus = document.activeElement;
        const inSelect = focus.closest("select");
        if (focus.matches(":read-write, textarea") || (key === " " && !inSelect && !spaceIsIdle)) break;
        if (key >= " " && key <= "~") {
          const send = (type) => focus.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true, cancelable: true }));
          if (send("keydown") && key === " " && inSelect) break;
          send("keyup");
          await tellerbox.idle();
        }
        taken++;
      }
      return taken;
    },
    // Where the content stands of the pane or open drop-down whose scrollbar is at a pixel, or null.
    scrollbarAt(x, y) {
      const e = document.elementFromPoint(x, y);
      if (!e?.matches("[data-pane], select:open")) return null;
      const { left, top, right, bottom } = e.getBoundingClientRect();
      const within = x >= left && x < right && y >= top && y < bottom;
      if (e.options) return within ? null : [e.options[0]?.getBoundingClientRect().top];
      const beyond = x >= left + e.clientLeft + e.clientWidth || y >= top + e.clientTop + e.clientHeight;
      return within && beyond ? [e.scrollLeft, e.scrollTop] : null;
    },
    // A capture draws a frame itself, so `frames` is 0 unless the compositor may still hold input.
    async settle(frames, events, restoring) {
      if (!frames && events.includes("wheel")) await wheelDone();
      await tellerbox.idle();
      await document.fonts.ready;
      for (const image of document.images) await image.decode().catch(() => {}); // A broken one is done too.
      for (let left = onScrollbar || (restoring && overlaid()) ? 2 : frames; left > 0; left--) {
        await frame();
        await tellerbox.idle();
      }
      const target = events.map((type) => targets[type]).find(Boolean) ?? null;
      [targets, onScrollbar, scrolled] = [{}, false, Promise.withResolvers()];
      const url = location.pathname + location.search;
      return { fault: tellerbox.fault, url, target, editing: editing() };
    },
    // Once a frame has been handed on, this thread is free while others draw and encode it.
    async afterFrame(checkpoint) {
      await frame();
      const page = checkpoint && JSON.stringify(__checkpoint.save(checkpoint === "due") ?? undefined);
      return { facts: __elements.newFacts(), page, modality: __checkpoint.modality() };
    },
  };
})();
