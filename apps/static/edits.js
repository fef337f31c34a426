// The edits that the server has not yet answered. A reply replaces every field, so those that its
// request did not carry are put back.
window.edits = (() => {
  let count = 0;
  const made = new Map(); // Each edited field's key, and the count at its latest edit.
  const keyed = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

  function note({ type, target }) {
    // A text field's `change` comes as it is left, and is no further edit.
    const edited = type === "input" || target.matches("select");
    if (edited && target.dataset.key && !tellerbox.swapping) made.set(target.dataset.key, ++count);
  }
  for (const type of ["input", "change"]) addEventListener(type, note, true);

  memory.keep(() => [...made.keys()], (keys) => keys.forEach((key) => made.set(key, 0)));

  return {
    count: () => count,
    // Runs `replace`. It drops the edits up to `answered` in the fields that pass `covers`.
    outlast(replace, answered, covers) {
      for (const [key, at] of made) {
        if (!keyed(key) || (at <= answered && covers(keyed(key)))) made.delete(key);
      }
      const kept = [...made.keys()].map(keyed).map(({ dataset, value, checked }) => ({ ...dataset, value, checked }));
      replace();
      for (const { key, value, checked, unsaved } of kept) {
        const field = keyed(key);
        if (!field) continue;
        if (field.type === "checkbox") field.checked = checked;
        else field.value = value;
        if (unsaved) field.dataset.unsaved = unsaved;
        field.dispatchEvent(new Event(field.type === "range" ? "input" : "change", { bubbles: true }));
      }
    },
  };
})();
