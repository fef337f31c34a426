// What scripts remember from one page to the next, beside the markup. A fork of an episode starts
// from it, if every app that has scripts has called `keep`.
window.memory = {
  parts: new Map(),
  // `save` returns JSON, or undefined if it cannot just now. `load` is given that, on the same markup.
  keep(save = () => null, load = () => {}) {
    this.parts.set(new URL(document.currentScript.src).pathname, { save, load });
  },
};
