// Works each control in view, and names those that do nothing. Requests are counted and not sent,
// so the page stays in place; test_crawl.py sends them.
async () => {
  const root = document.querySelector("dialog:modal") ?? document;
  const [send, worked, dead] = [window.fetch, new Set(), []];
  let effects = 0;
  window.fetch = () => (effects++, Promise.reject(new Error("Held back")));
  const changes = new MutationObserver(() => effects++);
  changes.observe(document, { subtree: true, attributes: true, childList: true });

  const CONTROLS = "a, button:not(select *), input, select, textarea, summary, [role=button], [data-open]";
  const BY_HAND = ".workbook :is(input, [role=button], [aria-disabled=true])"; // test_grid.py works these.
  const waiting = () =>
    [...root.querySelectorAll(CONTROLS)].filter((c) => !worked.has(c) && !c.disabled && c.checkVisibility() && !c.matches(BY_HAND));
  const press = (control, key) => control.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const popovers = () => document.querySelectorAll(":popover-open").length;

  for (let controls; (controls = waiting()).length; ) {
    for (const control of controls) {
      worked.add(control);
      const before = [effects, popovers()].join();
      if (control.matches("[data-open]")) control.dispatchEvent(new MouseEvent("dblclick", { bubbles: true }));
      else if (control.matches(".grip")) ["ArrowUp", "ArrowDown"].forEach((key) => press(control, key));
      else if (control.matches("a, button, summary, [role=button], [type=checkbox]")) control.click();
      else control.dispatchEvent(new Event("change", { bubbles: true }));
      await tellerbox.idle();
      const sent = control.matches("input, select, textarea") && control.name && control.form;
      const nowhere = control.matches("a") && ["", "#"].includes(control.getAttribute("href") ?? "");
      if (nowhere || (!sent && before === [effects, popovers()].join())) dead.push(control.dataset.key ?? control.outerHTML);
      // A held request counts as a lost reply, which locks its dialog and reloads when that closes.
      root.querySelector("[data-locked]")?.removeAttribute("data-locked");
      root.onclose = null;
      if (root.open === false) root.showModal();
    }
  }
  changes.disconnect();
  window.fetch = send;
  return { worked: worked.size, dead };
}
