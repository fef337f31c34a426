// A menu or a small form that floats over the page. There is one at a time.
window.popup = (() => {
  let opener = null; // What had the focus.
  const current = () => document.querySelector(".popup");

  // Makes an element. Children that are strings become text.
  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") made[name] = value;
      else if (value !== false && value != null) made.setAttribute(name, value);
    }
    made.append(...children);
    return made;
  }

  function close() {
    if (!current()) return;
    opener?.focus({ preventScroll: true });
    current().remove();
  }

  // Shows it below a point, or above if there is no room.
  function show([x, y], box) {
    close();
    opener = document.activeElement;
    box.classList.add("popup");
    box.tabIndex = -1;
    document.body.append(box);
    const top = y + box.offsetHeight < innerHeight ? y : Math.max(y - box.offsetHeight, 0);
    box.style.cssText += `left:${Math.round(Math.min(x, innerWidth - box.offsetWidth - 4))}px;top:${Math.round(top)}px`;
    (box.querySelector("input[type=text]") ?? box).focus();
    document.activeElement.select?.();
  }

  // Each item is [label, what it does, its shortcut], or null for a rule.
  const items = (list) => list.map((item) => {
    if (!item) return element("hr");
    const [label, act, keys = ""] = item;
    const key = `menu.${label.toLowerCase().replace(/\W+/g, "_")}`;
    const onclick = () => (close(), act());
    return element("button", { type: "button", "data-key": key, "aria-label": label, onclick }, label, element("kbd", {}, keys));
  });

  addEventListener("mousedown", (event) => event.target.closest(".popup") || close(), true);
  addEventListener("keydown", (event) => {
    if (!event.target.closest?.(".popup")) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const controls = [...current().querySelectorAll("button, input")].filter((one) => one.checkVisibility());
    if (event.key === "Escape") close();
    else if (step) controls.at((Math.max(controls.indexOf(event.target), -(step > 0)) + step) % controls.length)?.focus();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });

  return {
    element, show, close, items,
    menu: (point, list) => show(point, element("div", { role: "group", "aria-label": "Menu" }, ...items(list))),
    below(control) {
      const { left, bottom } = control.getBoundingClientRect();
      return [left, bottom + 2];
    },
  };
})();
