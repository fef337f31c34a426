// Links and forms fetch the server's page and swap it in, which spares making a new document.
// Requests run one at a time, in the order asked for, and nothing here uses a timer.
(() => {
  let queue = Promise.resolve();
  let shown = navigationKey();
  let held = null; // While a button is down, work waits here: a swap would swallow the click.
  const scrolls = new Map();
  const STATEFUL = "dialog, select, textarea, input:not([type=checkbox])";

  const app = (window.tellerbox = {
    fault: null,
    // Resolves once nothing is in flight.
    async idle() {
      for (let last; last !== queue; ) await (last = queue);
    },
    visit: (url) => enqueue(() => load(url, {}, "push")),
    reload: () => enqueue(() => load(location.href, {}, "stay")),
    // Time has passed. Only the clock changes, so nothing that was typed or opened is lost.
    keepTime: () => enqueue(showTime),
    travel(back) {
      if (!(back ? navigation.canGoBack : navigation.canGoForward)) return;
      enqueue(() => (back ? navigation.back() : navigation.forward()).finished);
    },
    post: (url, fields) =>
      enqueue(() => load(url, { method: "POST", body: new URLSearchParams(fields) }, "push")),
  });

  function navigationKey() {
    return window.navigation?.currentEntry?.key ?? location.href;
  }

  function enqueue(work) {
    if (held) return void held.push(work);
    queue = queue.then(work).catch((error) => {
      app.fault = String(error);
      const notice = document.querySelector(".notice");
      notice.className = "notice error";
      notice.textContent = "The server did not answer. Reload the page to see what was saved.";
    });
  }

  const keyed = (key) => key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);

  async function load(url, request, history, form) {
    const response = await fetch(url, request);
    if (response.status >= 500) throw new Error(`${response.status} from ${url}`);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const dialog = page.querySelector("body > dialog:only-child");
    if (dialog) return showDialog(dialog);
    // Another skin has another stylesheet, which only a new document loads.
    const [skin, worn] = [page, document].map((one) => one.documentElement.dataset.skin);
    if (skin && skin !== worn) return location.assign(response.ok ? response.url : location.href);
    // An error page must not take the address of a form, which cannot be fetched again.
    const address = response.ok || history === "back" ? response.url : location.href;
    const stays = address === location.href && history !== "back";
    const panes = [...document.querySelectorAll("[data-pane]")];
    scrolls.set(shown, panes.map((pane) => [pane.dataset.key, pane.scrollLeft, pane.scrollTop]));
    const left = scrolls.get(shown);
    if (!stays && history === "push") window.history.pushState(null, "", address);
    else if (!stays) window.history.replaceState(null, "", address);
    shown = navigationKey();
    let positions = left.filter(([key]) => stays || history === "replace" || key === "sidebar");
    if (history === "back") positions = scrolls.get(shown) ?? positions;
    showPage(page, positions, stays || form?.isConnected, form);
    const moved = history !== "back" && !(stays && request.method);
    dispatchEvent(new CustomEvent("swapped", { detail: { moved } }));
  }

  async function showTime() {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const now of page.querySelectorAll('[data-key="today"], [data-key="clock"]')) {
      keyed(now.dataset.key)?.replaceChildren(now.textContent);
    }
  }

  function showDialog(dialog) {
    document.querySelector("dialog")?.remove();
    document.body.append(dialog);
    dialog.showModal();
    const first = dialog.querySelector("[aria-invalid=true]") ?? dialog.querySelector("[autofocus]");
    first?.focus();
    first?.select?.();
  }

  // Gives `old` the children of `fresh`. Nodes that are right already stay, with their layout.
  function patch(old, fresh) {
    const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
    for (const extra of olds.slice(news.length)) extra.remove();
    news.forEach((node, at) => {
      const there = olds[at];
      if (!there) old.append(node);
      else if (there.isEqualNode(node)) return;
      else if (sameTag(there, node)) patch(there, node);
      else there.replaceWith(node);
    });
  }

  const sameTag = (a, b) =>
    a.tagName && a.tagName === b.tagName && a.attributes.length === b.attributes.length &&
    [...a.attributes].every(({ name, value }) => b.getAttribute(name) === value);

  function showPage(page, positions, keepFocus, form) {
    const active = document.activeElement;
    document.title = page.title;
    document.body.className = page.body.className;
    // Taking a focused field out of the page fires its `change`, which is no edit of the user's.
    app.swapping = true;
    const panes = document.querySelectorAll("[data-pane]");
    active.blur();
    getSelection().removeAllRanges();
    // These hold state that no markup shows, so they must not be taken for their successors.
    for (const control of document.querySelectorAll(STATEFUL)) control.dataset.spent = "";
    for (const box of document.querySelectorAll("[type=checkbox]")) box.checked = box.defaultChecked;
    patch(document.body, page.body);
    app.swapping = false;
    for (const pane of panes) if (pane.isConnected) pane.scrollTo(0, 0);
    for (const [key, left, top] of positions) keyed(key)?.scrollTo(left, top);
    const twin = keepFocus && !active.closest("dialog") && keyed(active.dataset.key);
    (twin || document.querySelector("[data-main]"))?.focus({ preventScroll: true });
    if (twin && twin.type === "text") {
      if (active.form !== form && active.value !== active.defaultValue) twin.value = active.value;
      const whole = active.selectionEnd - active.selectionStart === active.value.length;
      if (whole) twin.select();
      else twin.setSelectionRange(active.selectionStart, active.selectionEnd);
    }
  }

  function openDialog(event, attribute) {
    const opener = event.target.closest(`[${attribute}]`);
    if (opener) enqueue(() => load(opener.getAttribute(attribute), {}, "stay"));
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      enqueue(() => load(link.href, {}, "push"));
    }
    openDialog(event, "data-dialog");
  });

  addEventListener("dblclick", (event) => {
    if (!event.target.closest("a, button, input")) openDialog(event, "data-open");
  });

  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.dataset.sending) return;
    form.dataset.sending = "yes";
    const target = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const url = new URL(target, location.href);
    const fields = [...new FormData(form, event.submitter)];
    const posts = form.getAttribute("method") === "post";
    if (!posts) url.search = new URLSearchParams(fields.filter(([, value]) => value));
    const request = posts ? { method: "POST", body: new URLSearchParams(fields) } : {};
    const history = "replace" in form.dataset ? "replace" : "push";
    enqueue(() => load(url, request, history, form).finally(() => delete form.dataset.sending));
  });

  addEventListener("popstate", () => enqueue(() => load(location.href, {}, "back")));

  addEventListener("pointerdown", () => (held ??= []), true);
  for (const type of ["pointerup", "pointercancel", "keydown"]) {
    addEventListener(type, () => {
      const waiting = held ?? [];
      held = null;
      waiting.forEach(enqueue);
    }, true);
  }

  addEventListener("DOMContentLoaded", () => document.querySelector("[data-main]")?.focus());
})();
