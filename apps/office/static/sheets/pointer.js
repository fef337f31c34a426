// The mouse in a sheet: selecting, pointing, filling, sizing columns, and the buttons around it.
(() => {
  const { actions } = grid;
  let drag = null; // What a move and the release do, while the button is down.

  // A heading stands for its whole row or column.
  function spread(from, to) {
    const range = grid.span(from, to);
    for (const axis of [0, 1]) if (!from[axis]) [range[axis], range[axis + 2]] = [1, grid.LAST[axis]];
    return range;
  }
  const inside = (place) => place.map((side) => side || 1);

  function selecting(event, place) {
    const take = grid.canPoint() ? grid.point : (grid.commit(), grid.select);
    const anchor = event.shiftKey ? (grid.edit?.pointer?.from ?? grid.view.active) : place;
    const from = place.map((side, axis) => side && anchor[axis]);
    const move = (to) => take(inside(from), inside(to.map((side, axis) => from[axis] && side)), spread(from, to));
    move(place);
    return { move: (moved) => move(grid.placeAt(moved, true)) };
  }

  function fill(source, to) {
    if (String(to) === String(source)) return;
    grid.send("fill_cells", { source: grid.address(source), to: grid.address(to) });
    grid.selectRange(to, grid.view.active);
  }

  // A double click fills down as far as the column beside it goes.
  function filling(event) {
    const source = grid.view.range;
    const [top, left, bottom, right] = source;
    if (event.detail === 2) {
      const beside = [left - 1, right + 1].find((column) => grid.filled(bottom + 1, column));
      let last = bottom;
      while (beside && grid.filled(last + 1, beside)) last++;
      return fill(source, [top, left, last, right]);
    }
    return {
      move(moved) {
        const [row, column] = grid.placeAt({ clientX: moved.clientX - 3, clientY: moved.clientY - 3 }, true);
        const downward = Math.max(top - row, row - bottom) >= Math.max(left - column, column - right);
        grid.filling = downward ? [Math.min(top, row), left, Math.max(bottom, row), right] : [top, Math.min(left, column), bottom, Math.max(right, column)];
      },
      release() {
        fill(source, grid.filling);
        grid.filling = null;
      },
    };
  }

  function sizing(event, heading) {
    const column = heading.dataset.column.charCodeAt() - 64;
    const { range } = grid.view;
    const [left, right] = range[2] === grid.LAST[0] && grid.holds(range, [1, column]) ? [range[1], grid.used(range)[3]] : [column, column];
    const start = grid.widths()[column - 1];
    grid.commit();
    if (event.detail === 2) return actions.fit(grid.count(left, right));
    let width = start;
    return {
      move: (moved) => (grid.widths()[column - 1] = width = grid.clamp(Math.round(start + moved.clientX - event.clientX), 24, 600)),
      release: () => width !== start && actions.format({ range: grid.address([1, left, grid.LAST[0], right]), width }),
    };
  }

  function pressGrid(event) {
    const { target } = event;
    const place = grid.placeAt(event);
    if (!grid.edit) grid.cancel();
    if (event.button) {
      grid.commit();
      if (!grid.holds(grid.view.range, inside(place)) || place.includes(0) && grid.isCell(grid.view.range)) selecting(event, place);
    } else if (target.dataset.filter) {
      grid.commit();
      actions.criterion(Number(target.dataset.filter));
    } else if (target.matches("b")) drag = filling(event);
    else if (target.matches("i")) drag = sizing(event, target.parentElement);
    else if (event.detail >= 2 && !grid.edit && String(place) === String(grid.view.active)) grid.begin("edit", grid.cell(...place).content);
    else if ((event.ctrlKey || event.metaKey) && !grid.edit) grid.complain("Only one range can be selected at a time.");
    else drag = selecting(event, place);
  }

  // A formula that is pointing stays open, in the formula bar, while another sheet is shown.
  grid.showWhilePointing = (index) => {
    const { selectionStart, value } = grid.field();
    const { mode } = grid.edit;
    grid.part("sheet.formula").focus();
    grid.write(value, selectionStart);
    grid.edit.mode = mode;
    grid.show(index);
  };

  addEventListener("mousedown", (event) => {
    const { target } = event;
    if (!grid.book || target.closest(".popup, .grid-editor, [data-key='sheet.formula']") || target.dataset.key === "grid:pane") return;
    const isOwn = grid.root.contains(target) && !target.matches("input");
    const tab = target.closest("[data-tab]")?.dataset.tab;
    if (isOwn) event.preventDefault();
    if (target.closest(".grid-view")) pressGrid(event);
    else if (tab && grid.canPoint()) grid.showWhilePointing(Number(tab));
    else {
      grid.commit();
      if (isOwn || !target.closest("a, button, input, select")) grid.cancel();
      if (tab) grid.show(Number(tab));
      if (tab && event.detail === 2) actions.rename(popup.below(target));
      if (target.dataset.key === "sheet.name") target.focus(), target.select();
      if (!target.closest("a, button, input, select") || target.dataset.key === "sheet.name") event.preventDefault();
    }
    grid.draw();
  });

  for (const type of ["mousemove", "mouseup"]) {
    addEventListener(type, (event) => {
      if (!drag || !grid.book) return;
      drag.move(event);
      if (type === "mouseup") {
        drag.release?.();
        drag = null;
      }
      grid.draw();
    });
  }

  addEventListener("click", (event) => {
    const button = grid.book && event.target.closest("[data-action], [data-tab]");
    if (!button || button.ariaDisabled === "true") return;
    const { action, tab } = button.dataset;
    if (tab && !grid.edit) grid.show(Number(tab));
    if (action) actions[action](popup.below(button));
    grid.draw();
  });

  addEventListener("contextmenu", (event) => {
    const under = grid.book && document.elementFromPoint(event.clientX, event.clientY).closest(".grid-view, [data-tab]");
    if (!under) return;
    event.preventDefault();
    actions[under.dataset.tab ? "tab" : "cells"]([event.clientX, event.clientY]);
  });
})();
