// Saves the page so that another tab can take it up. That is possible from a swap, which renews
// every field, until the next key or press, which may leave state that no script can read.
(() => {
  let [isClean, isNew] = [true, false];
  let pressedIn = []; // The panes around the last press. Keys scroll them while nothing has the focus.
  const scrolled = new Set();
  const listen = (type, handle) => addEventListener(type, handle, true);
  const elements = () => [...document.body.querySelectorAll("*")];
  const fields = () => [...document.querySelectorAll("input, select, textarea")];
  const appOf = (path) => path.split("/")[1];

  for (const type of ["swapped", "exchanged"]) listen(type, () => (isClean = isNew = true));
  for (const type of ["pointerdown", "keydown", "beforeinput"]) listen(type, () => (isClean = false));
  listen("pointerdown", (event) => (pressedIn = event.composedPath().filter((node) => node.matches?.("[data-pane]"))));
  listen("scroll", (event) => event.target instanceof Element && scrolled.add(event.target));

  // Chromium rings what a script focuses, unless the mouse has moved the focus since the last key.
  // Opening a select counts as the mouse's only if there has been no key.
  let [modality, pressed] = [null, null];
  listen("keydown", (event) => event.isTrusted && !(event.ctrlKey || event.altKey || event.metaKey) && (modality = "key"));
  for (const type of ["mousedown", "mouseup"]) listen(type, (event) => (pressed = type === "mousedown" ? event.target : null));
  listen("focusin", (event) => {
    if (pressed?.closest("select") && !pressed.closest("option")) modality ??= "mouse";
    else if (pressed && event.sourceCapabilities) modality = "mouse";
  });

  function canSave() {
    const known = [...memory.parts.keys()].map(appOf);
    const keysScroll = pressedIn.some((pane) => pane.scrollHeight > pane.clientHeight || pane.scrollWidth > pane.clientWidth);
    return isClean && !document.querySelector("dialog[open], select:open") && !(document.activeElement === document.body && keysScroll) &&
      [...document.scripts].every((script) => !script.src || known.includes(appOf(new URL(script.src).pathname)));
  }

  window.__checkpoint = {
    modality: () => modality,
    // Fills the blank page with something to click, and to press a key on.
    cover() {
      document.body.innerHTML = '<div tabindex="0" style="position:fixed;inset:0"></div>';
      return null;
    },

    // Returns null if it cannot, or if nothing has been swapped in and it is not `due`.
    save(due) {
      if (!(due || isNew) || !canSave()) return null;
      const parts = [...memory.parts].map(([name, { save }]) => [name, save()]);
      if (parts.some(([, part]) => part === undefined)) return null;
      const [all, focus] = [elements(), document.activeElement];
      for (const element of scrolled) if (!element.isConnected) scrolled.delete(element);
      const moved = [...new Set([...scrolled, ...document.querySelectorAll("[data-pane]")])].filter((one) => one.scrollLeft || one.scrollTop);
      isNew = false;
      return {
        parts, title: document.title, body: document.body.outerHTML,
        clipboard: __sandbox.clipboard, storage: Object.entries(sessionStorage),
        values: fields().map((field) => [field.value, field.checked]),
        scrolls: moved.map((one) => [all.indexOf(one), one.scrollLeft, one.scrollTop]),
        focus: [all.indexOf(focus), focus.selectionStart, focus.selectionEnd, focus.selectionDirection],
      };
    },

    async load({ parts, title, body, clipboard, storage, values, scrolls, focus: [at, ...caret] }) {
      document.title = title;
      [isClean, pressedIn] = [true, []];
      document.body.replaceWith(new DOMParser().parseFromString(body, "text/html").body);
      __sandbox.clipboard = clipboard;
      for (const [key, value] of storage) sessionStorage.setItem(key, value);
      for (const [name, part] of parts) await memory.parts.get(name).load(part);
      await tellerbox.idle();
      fields().forEach((field, n) => {
        const [value, checked] = values[n] ?? [];
        if (field.value !== value) field.value = value;
        if (field.checked !== checked) field.checked = checked;
      });
      const all = elements();
      document.activeElement.blur();
      getSelection().removeAllRanges();
      all[at]?.focus({ preventScroll: true });
      if (caret[0] != null) all[at]?.setSelectionRange?.(...caret);
      document.body.offsetHeight; // Layout asks for the fonts, without which a pane is another length.
      await document.fonts.ready;
      for (const [n, left, top] of scrolls) all[n]?.scrollTo(left, top);
      return null;
    },
  };
})();
