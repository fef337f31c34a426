// The live view: draws the sandbox's frames, and reports the operator's input to it as it comes.

const REST_MS = 600;
const BUTTONS = ["left", "middle", "right"];
const NAMED = /^(Enter|Escape|Tab|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow.+|F5)$/;
const MAC = /Mac|iPad/.test(navigator.platform);

export function liveView(canvas, keys, send) {
  const context = canvas.getContext("2d", { alpha: false, desynchronized: true });
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  let drawing = Promise.resolve();
  let resting;
  let pointer;
  let held = false;
  let copiedHere = false; // Then a paste is the sandbox's own, and is recorded as its chord.

  function report(event, type, fields) {
    clearTimeout(resting);
    send({ type, time: (performance.timeOrigin + event.timeStamp) / 1000, ...fields }, event);
  }

  function place(event) {
    const box = canvas.getBoundingClientRect();
    const tenths = (value) => Math.round(value * 10) / 10;
    return {
      x: tenths(((event.clientX - box.left) * canvas.width) / box.width),
      y: tenths(((event.clientY - box.top) * canvas.height) / box.height),
    };
  }

  const modifiers = (event) =>
    [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && "shift"].filter(Boolean);

  canvas.addEventListener("pointermove", (event) => {
    const at = (pointer = place(event));
    report(event, "move", at);
    if (!held) resting = setTimeout(() => report(event, "rest", at), REST_MS);
  });
  canvas.addEventListener("pointerleave", () => clearTimeout(resting));
  canvas.addEventListener("pointerdown", (event) => {
    keys.focus({ preventScroll: true });
    if (event.button > 2) {
      return report(event, "key", { key: event.button === 3 ? "left" : "right", modifiers: ["alt"] });
    }
    canvas.setPointerCapture(event.pointerId);
    [held, pointer] = [true, place(event)];
    report(event, "down", { ...pointer, button: BUTTONS[event.button], modifiers: modifiers(event) });
  });
  for (const type of ["pointerup", "lostpointercapture"]) {
    canvas.addEventListener(type, (event) => {
      if (held) report(event, "up", type === "pointerup" ? place(event) : pointer);
      held = false;
    });
  }
  for (const type of ["mousedown", "mouseup", "contextmenu", "auxclick"]) {
    canvas.addEventListener(type, (event) => event.preventDefault());
  }
  canvas.addEventListener("wheel", (event) => {
    if (event.ctrlKey) return; // A pinch, which zooms the studio.
    event.preventDefault();
    const unit = [1, 40, canvas.height][event.deltaMode];
    const [dx, dy] = event.shiftKey && !event.deltaX ? [event.deltaY, 0] : [event.deltaX, event.deltaY];
    // A wheel event's own position is rounded down to whole pixels of the studio's page.
    report(event, "wheel", { ...(pointer ?? place(event)), dx: dx * unit, dy: dy * unit });
  }, { passive: false });

  // Characters are read from a hidden field, so that every layout, dead key and IME works.
  keys.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === 229) return;
    const commands = event.ctrlKey || event.metaKey || (event.altKey && !MAC);
    // On a Cyrillic or Greek layout, a chord goes by where its key is.
    const character = /^[ -~]$/.test(event.key) ? event.key : event.key.length === 1 && /^Key(.)$/.exec(event.code)?.[1];
    const chord = commands && character && !event.getModifierState("AltGraph");
    if (!chord && !NAMED.test(event.key)) return;
    const key = chord ? character.toLowerCase() : event.key;
    const pastes = (chord && key === "v" && !event.altKey) || (key === "Insert" && event.shiftKey);
    const zooms = chord && "+=-0".includes(key);
    if ((pastes && !copiedHere) || zooms) return;
    event.preventDefault();
    copiedHere ||= Boolean(chord) && "cx".includes(key);
    report(event, "key", { key, modifiers: modifiers(event) });
  });
  for (const type of ["input", "compositionend"]) {
    keys.addEventListener(type, (event) => {
      if (event.isComposing || !keys.value) return;
      report(event, "text", { text: keys.value });
      keys.value = "";
    });
  }
  keys.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    // One character past the limit is enough to be refused by name, and fits in a message.
    if (text) report(event, "paste", { text: [...text.slice(0, 50_000)].slice(0, 20_001).join("") });
  });
  for (const type of ["blur", "copy", "cut"]) addEventListener(type, () => (copiedHere = false));

  return {
    draw(png) {
      const decoding = createImageBitmap(png);
      drawing = drawing.then(async () => {
        const image = await decoding;
        context.drawImage(image, 0, 0);
        image.close();
      }).catch(console.error);
      return drawing;
    },
  };
}
