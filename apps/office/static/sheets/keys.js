// The keyboard in a sheet, as in Excel.
(() => {
  const { actions } = grid;
  const WAYS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const formatAs = (format) => () => actions.format({ format });
  const SHORTCUTS = {
    "Ctrl+z": actions.undo, "Ctrl+y": actions.redo, "Ctrl+Shift+z": actions.redo, "Ctrl+b": actions.bold,
    "Ctrl+d": actions.fillDown, "Ctrl+r": actions.fillRight, "Ctrl+Shift+v": actions.pasteValues, "Ctrl+Alt+v": actions.pasteValues,
    "Ctrl+Shift+l": actions.filter, "Alt+=": actions.sum, "Ctrl+`": actions.formulas, "Shift+F11": actions.addSheet,
    "Ctrl+Shift+$": actions.currency, "Ctrl+Shift+%": actions.percent, "Ctrl+Shift+!": formatAs("#,##0.00"),
    "Ctrl+Shift+#": formatAs("mm/dd/yyyy"), "Ctrl+Shift+~": formatAs(""),
    "Ctrl+1": () => actions.formats(popup.below(grid.part("sheet.formats"))),
    "Ctrl+-": () => actions.askLines("delete"), "Ctrl++": () => actions.askLines("insert"), "Ctrl+Shift++": () => actions.askLines("insert"),
    "Ctrl+f": () => focus("sheet.find"), "Ctrl+g": () => focus("sheet.name"), "Ctrl+s": () => actions.say("Every edit is saved as it is made."),
    "Ctrl+;": () => grid.begin("enter", grid.book.today),
    "Ctrl+PageDown": () => grid.show(grid.index + 1), "Ctrl+PageUp": () => grid.show(grid.index - 1),
    "Ctrl+ ": () => widen(0), "Shift+ ": () => widen(1), "Ctrl+a": selectAll,
    "Alt+ArrowDown": () => actions.criterion(grid.view.active[1]),
    Delete: actions.clear, Backspace: () => grid.begin("enter", ""), F2: () => grid.begin("edit", grid.cell(...grid.view.active).content),
    Escape: () => grid.clip && (grid.clip = grid.clip.move ? null : { ...grid.clip, marked: false }),
  };

  function focus(key) {
    grid.part(key).focus();
    grid.part(key).select();
  }

  function widen(axis) {
    const range = [...grid.view.range];
    [range[axis], range[axis + 2]] = [1, grid.LAST[axis]];
    grid.select(grid.view.active, grid.view.end, range);
  }

  function selectAll() {
    const block = grid.region(grid.view.active);
    grid.selectRange(grid.isCell(block) || String(block) === String(grid.view.range) ? [1, 1, ...grid.LAST] : block, grid.view.active);
  }

  // Where a key leads from a place, if it is one that moves.
  function destination({ key }, far, place) {
    if (WAYS[key]) return (far ? grid.leap : grid.step)(place, WAYS[key]);
    if (key === "Home") return [far ? grid.sheet.frozen + 1 : place[0], 1];
    if (key === "End") return [far ? Math.max(grid.sheet.rows.length, 1) : place[0], grid.sheet.breadth];
    const sign = { PageDown: 1, PageUp: -1 }[key];
    if (!sign) return null;
    grid.view.scroll[1] = Math.max(grid.view.scroll[1] + sign * grid.pageful() * grid.ROW, 0);
    return grid.count(1, grid.pageful()).reduce((at) => grid.step(at, [sign, 0]), place);
  }

  // Shift keeps whole rows and columns whole.
  function move(event, far) {
    const { active, end, range } = grid.view;
    const to = destination(event, far, event.shiftKey ? end : active);
    if (!to) return false;
    const spread = grid.span(active, to);
    for (const axis of [0, 1]) {
      if (range[axis + 2] - range[axis] + 1 === grid.LAST[axis] && to[axis] === end[axis]) [spread[axis], spread[axis + 2]] = [1, grid.LAST[axis]];
    }
    if (event.shiftKey) grid.select(active, to, spread);
    else grid.select(to);
    grid.reveal(to);
    return true;
  }

  // Enter and Tab go round a selection. After a run of Tabs, Enter returns to its first column.
  function advance(axis, sign) {
    const { active, range, tabbedFrom } = grid.view;
    if (grid.isCell(range)) {
      const [row, column] = grid.step(active, axis ? [0, sign] : [sign, 0]);
      grid.select([row, axis ? column : (tabbedFrom ?? column)]);
      if (axis) grid.view.tabbedFrom = tabbedFrom ?? active[1];
    } else {
      const lists = [grid.shownRows(range[0], range[2]), grid.count(range[1], range[3])];
      const next = [...active];
      for (const way of [axis, 1 - axis]) {
        const at = lists[way].indexOf(next[way]) + sign;
        next[way] = lists[way].at(at % lists[way].length) ?? next[way];
        if (at in lists[way]) break;
      }
      grid.view.active = next;
    }
    grid.reveal(grid.view.active);
  }

  function whileEditing(event, chord, far) {
    const { edit } = grid;
    if (chord === "Escape") grid.cancel();
    else if (chord === "Ctrl+Enter") grid.commit(true);
    else if (chord === "F2") edit.mode = edit.mode === "edit" ? "enter" : "edit";
    else if (chord === "F4") grid.cycleAnchors();
    else if (chord === "Ctrl+s" || chord === "Ctrl+r") grid.commit();
    else if (/^Ctrl\+Page/.test(chord) && grid.canPoint()) grid.showWhilePointing(grid.index + (event.key === "PageUp" ? -1 : 1));
    else if (!WAYS[event.key] || edit.mode === "edit" || event.altKey) return false;
    else if (grid.canPoint()) {
      const { from, to } = edit.pointer?.index === grid.index ? edit.pointer : { from: grid.view.active, to: grid.view.active };
      const next = destination(event, far, event.shiftKey ? to : from);
      grid.point(event.shiftKey ? from : next, next);
      grid.reveal(next);
    } else {
      grid.commit();
      move(event, far);
    }
    return true;
  }

  function inField(event, key) {
    const { value } = event.target;
    if (event.key === "Enter" && key === "sheet.find") return value && actions.find(value, event.shiftKey), true;
    if (event.key === "Enter") {
      const [, sheet, cells] = /^(?:'?(.+?)'?!)?(.*)$/.exec(value.trim());
      const index = sheet ? grid.book.sheets.findIndex((one) => one.name.toUpperCase() === sheet.toUpperCase()) : grid.index;
      const range = index >= 0 && grid.rangeOf(cells);
      grid.complain(range ? "" : `Type a cell or a range, such as B2 or B2:D9, up to Z${grid.LAST[0]}.`);
      if (!range) return true;
      grid.show(index);
      grid.selectRange(range);
      grid.reveal(grid.view.active);
    } else if (event.key !== "Escape") return false;
    grid.cancel();
    return true;
  }

  function handled(event) {
    const { key } = event.target.dataset;
    const far = event.ctrlKey || event.metaKey;
    const chord = `${far ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key[1] ? event.key : event.key.toLowerCase()}`;
    // The browser's own undo spans all fields, so it would jump back into a cell that was left.
    if (/^Ctrl\+(Shift\+)?[zy]$/.test(chord) && (grid.edit || key !== "sheet.editor")) {
      if (grid.edit && chord === "Ctrl+z") grid.cancel();
      return true;
    }
    if (key === "sheet.name" || key === "sheet.find") return inField(event, key);
    if (key !== "sheet.editor" && key !== "sheet.formula") return false;
    if (chord === "Tab" && grid.complete()) return true;
    if (chord === "Enter" && !grid.edit && grid.clip?.marked) return actions.pasteOnce(), true;
    if (/^(Ctrl\+(?=Shift\+E))?(Shift\+)?(Enter|Tab)$/.test(chord)) {
      grid.commit();
      advance(Number(event.key === "Tab"), event.shiftKey ? -1 : 1);
      return true;
    }
    if (grid.edit) return whileEditing(event, chord, far);
    if (SHORTCUTS[chord]) return SHORTCUTS[chord](), true;
    return !event.altKey && move(event, far);
  }

  addEventListener("keydown", (event) => {
    if (!grid.book || event.isComposing || !handled(event)) return;
    event.preventDefault();
    grid.draw();
  });
})();
