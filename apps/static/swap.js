// Links and forms fetch the server's page and swap it in, which spares making a new document.
// Requests run one at a time, in the order asked for, and nothing here uses a timer.
(() => {
  let queue = Promise.resolve();
  let shown = navigationKey();
  let held = null; // While a button is down, work waits here: a swap would swallow the click.
  let asked = 0; // How many requests have been asked for.
  let latest = null; // The last of them, until it is answered.
  let failure = null; // The last error's text, and how many had been asked for when it appeared.
  let unanswered = 0; // How many posts are queued or in flight.
  const scrolls = new Map();
  const STATEFUL = "dialog, select, textarea, input:not([type=checkbox])";
  const TEXT = "input[type=text], textarea";
  const here = () => location.href;

  const app = (window.tellerbox = {
    fault: null,
    // Resolves once nothing is in flight.
    async idle() {
      for (let last; last !== queue; ) await (last = queue);
    },
    // `url` and `fields` may be functions, to be called once the earlier requests are answered.
    visit: (url) => ask({ url, history: "push" }),
    post: (url, fields) => ask({ url, fields, history: "push" }),
    // For a page that draws itself: hands the JSON of a reply to `take`, in the request's turn.
    exchange(url, fields, take) {
      if (fields) unanswered++;
      enqueue(async () => {
        const sent = fetch(url, fields ? { method: "POST", body: new URLSearchParams(fields) } : {});
        const response = await sent.finally(() => fields && unanswered--);
        if (!response.ok) throw new Error(`${response.status} from ${response.url}`);
        take(await response.json());
        dispatchEvent(new Event("exchanged"));
      });
    },
    reload: () => ask({ url: here, history: "stay" }),
    // Time has passed. Only the clock, the badges, the balances and a `data-live` list change, so nothing typed is lost.
    keepTime: () => enqueue(showTime),
    travel(back) {
      if (!(back ? navigation.canGoBack : navigation.canGoForward)) return;
      enqueue(() => (back ? navigation.back() : navigation.forward()).finished);
    },
  });

  function navigationKey() {
    return window.navigation?.currentEntry?.key ?? location.href;
  }

  function enqueue(work) {
    if (held) held.work.push(work);
    else queue = queue.then(work).catch(showFault);
  }

  // Queues a request, unless it repeats the one before, as the second click of a double click does.
  function ask(request) {
    const { url, fields, form, locks } = request;
    const lazy = [url, fields].some((part) => typeof part === "function");
    request.text = lazy ? null : `${url} ${fields && new URLSearchParams(fields)}`;
    if (request.text && request.text === latest?.text) return;
    // Of a run of steps on a slider, only the last need be fetched.
    if (form && !fields && latest?.form && !latest.fields) latest.replaced = latest.url.pathname === url.pathname;
    latest = Object.assign(request, { number: ++asked, edits: edits.count() });
    locks?.toggleAttribute("data-locked", true);
    if (fields) unanswered++;
    enqueue(() => load(request).finally(() => {
      if (fields) unanswered--;
      if (latest === request) latest = null;
    }));
  }

  const keyed = (key) => key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const evaluated = (part) => (typeof part === "function" ? part() : part);
  const sentBy = (form) => [...(form?.elements ?? [])].map((field) => field.dataset.key);

  // In a job, opening a page takes time. What is `aside` does not: a dialog, or the clock's refresh.
  async function fetchPage({ url, fields, form, locks, mayAct, aside }) {
    try {
      const body = fields && new URLSearchParams(evaluated(fields));
      const headers = aside ? {} : { "X-Opens-Page": "yes" };
      const response = await fetch(evaluated(url), body ? { method: "POST", body, headers } : { headers });
      if (response.status >= 500) throw new Error(`${response.status} from ${response.url}`);
      return [response, new DOMParser().parseFromString(await response.text(), "text/html")];
    } catch (error) {
      for (const key of sentBy(form)) if (keyed(key)?.matches(".cell")) keyed(key).dataset.unsaved = "yes";
      // A dialog that may have acted stays locked. Only the very same post is known as a repeat.
      if (mayAct) doubt(locks.closest("dialog"));
      else locks?.removeAttribute("data-locked");
      throw error;
    }
  }

  // Once the dialog is closed, the page shows whether it acted.
  function doubt(dialog) {
    dialog.onclose = () => {
      app.reload();
      failure = { text: "The server did not answer, so it may have been done. Check before you do it again.", asked };
    };
  }

  async function load(request) {
    if (request.replaced) return;
    const { history, form, fields, locks } = request;
    const [response, page] = await fetchPage(request);
    // The click comes after the button's release, and before the next frame.
    while (held) await held.released.promise.then(() => new Promise(requestAnimationFrame));
    const dialog = page.querySelector("body > dialog:only-child");
    const cancelled = locks?.closest("dialog")?.open === false;
    locks?.removeAttribute("data-locked");
    if (dialog) return cancelled || showDialog(dialog, request);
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
    showPage(page, positions, request, stays);
    const moved = history !== "back" && !(stays && fields);
    const saved = form && fields && response.redirected ? request.url : null;
    dispatchEvent(new CustomEvent("swapped", { detail: { moved, saved, submitted: Boolean(form) } }));
  }

  async function showTime() {
    const [, page] = await fetchPage({ url: here, aside: true });
    for (const now of page.querySelectorAll('[data-key="today"], [data-key="clock"], [data-key="session.state"], .badge')) {
      keyed(now.dataset.key)?.replaceChildren(now.textContent);
    }
    for (const part of ["[data-live] tbody", "nav[aria-label=Accounts]"]) {
      const [live, fresh] = [document, page].map((one) => one.querySelector(part));
      if (live && fresh) patch(live, fresh);
    }
  }

  function showError(text) {
    Object.assign(document.querySelector(".notice"), { className: "notice error", textContent: text });
  }

  function showFault(error) {
    app.fault = String(error);
    const body = document.querySelector("dialog:modal .body");
    failure = { text: `The server did not answer.${body ? "" : " Reload the page to see what was saved."}`, asked };
    showError(failure.text);
    if (!body || body.querySelector(".fault")) return;
    const textContent = "The server did not answer. You can send this again as it is: nothing will be done twice.";
    body.prepend(Object.assign(document.createElement("p"), { className: "problem fault", role: "alert", textContent }));
  }

  // Runs `replace`, which takes fields out of the page, and keeps the edits that the request lacked.
  function swap(replace, request, covers) {
    // Taking a focused field out of the page fires its `change`, which is no edit of the user's.
    app.swapping = true;
    edits.outlast(replace, request.edits, covers);
    app.swapping = false;
  }

  // Gives the focus, and the caret, to the control that took the place of `old`.
  function refocus(old) {
    const twin = keyed(old.dataset.key);
    twin?.focus({ preventScroll: true });
    if (twin?.matches(TEXT)) {
      if (old.selectionEnd - old.selectionStart === old.value.length) twin.select();
      else twin.setSelectionRange(old.selectionStart, old.selectionEnd);
    }
    return twin;
  }

  function showDialog(dialog, request) {
    swap(() => {
      document.querySelector("dialog")?.remove();
      document.body.append(dialog);
    }, request, (field) => field.closest("dialog"));
    dialog.showModal();
    const first = dialog.querySelector("[aria-invalid=true]") ?? dialog.querySelector("[autofocus]");
    first?.focus();
    // A draft that comes back is added to. Selected, it would be lost to the next key.
    if (first?.matches("textarea")) first.setSelectionRange(first.textLength, first.textLength);
    else first?.select?.();
    // A second press of Enter must not confirm what has only just appeared.
    if (document.activeElement.matches("button")) Object.assign(dialog, { tabIndex: -1 }).focus();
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

  function showPage(page, positions, request, stays) {
    const { history, form, fields, number } = request;
    const active = document.activeElement;
    const panes = document.querySelectorAll("[data-pane]");
    const sent = sentBy(form);
    const unsaved = [...document.querySelectorAll("[data-unsaved]")]
      .filter((cell) => !sent.includes(cell.dataset.key))
      .map((cell) => `${cell.ariaLabel}, ${cell.value}`);
    document.title = page.title;
    document.body.className = page.body.className;
    swap(() => {
      active.blur();
      getSelection().removeAllRanges();
      // These hold state that no markup shows, so they must not be taken for their successors.
      for (const control of document.querySelectorAll(STATEFUL)) control.dataset.spent = "";
      for (const box of document.querySelectorAll("[type=checkbox]")) box.checked = box.defaultChecked;
      patch(document.body, page.body);
    }, request, (field) => !(stays && fields) || field.type === "checkbox" || sent.includes(field.dataset.key));
    for (const pane of panes) if (pane.isConnected) pane.scrollTo(0, 0);
    for (const [key, left, top] of positions) keyed(key)?.scrollTo(left, top);
    const keepFocus = stays || form || (history !== "back" && active.matches(TEXT));
    if (!(keepFocus && !active.closest("dialog") && refocus(active))) {
      document.querySelector("[data-main]")?.focus({ preventScroll: true });
    }
    if (document.activeElement === document.body) { // Tab starts from the top, as in a new document.
      Object.assign(document.body, { tabIndex: -1 }).focus({ focusVisible: false });
      document.body.blur();
      document.body.removeAttribute("tabindex");
    }
    // An error outlasts the replies to what was asked for before it could be read.
    const error = document.querySelector(".notice.error");
    if (error) failure = { text: error.textContent, asked };
    else if (unsaved.length) showError(`This may not be saved: ${unsaved.join("; ")}.`);
    else if (number <= failure?.asked) showError(failure.text);
  }

  const named = (form) => [...new FormData(form)].filter(([name]) => !name.startsWith("_"));

  // An opener marked `data-carry` passes on what its own form holds.
  function openDialog(event, attribute) {
    const opener = event.target.closest(`[${attribute}]`);
    if (!opener) return;
    const url = new URL(opener.getAttribute(attribute), location.href);
    if ("carry" in opener.dataset) url.search = new URLSearchParams(named(opener.form));
    ask({ url, history: "stay", locks: opener.closest("dialog form"), aside: true });
  }

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      app.visit(link.href);
    }
    openDialog(event, "data-dialog");
  });

  addEventListener("dblclick", (event) => {
    if (!event.target.closest("a, button, input")) openDialog(event, "data-open");
  });

  addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const inDialog = form.closest("dialog");
    if (inDialog && latest?.locks === form) return;
    const target = event.submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    const url = new URL(target, location.href);
    const fields = [...new FormData(form, event.submitter)];
    const posts = form.getAttribute("method") === "post";
    if (!posts) url.search = new URLSearchParams(fields.filter(([, value]) => value));
    ask({
      url,
      form,
      fields: posts ? fields : null,
      history: "replace" in form.dataset ? "replace" : "push",
      locks: inDialog || (posts && form.dataset.draft) ? form : null,
      mayAct: inDialog && event.submitter?.value !== "back",
    });
  });

  // Leaving would drop the posts that wait their turn, so the browser asks first.
  addEventListener("beforeunload", (event) => {
    if (unanswered || document.querySelector("[data-unsaved]")) event.preventDefault();
  });

  let recalling = false;
  addEventListener("popstate", () => recalling || ask({ url: here, history: "back" }));

  memory.keep(
    () => ({ at: navigation.currentEntry.index, past: navigation.entries().map(({ url, key }) => [url.slice(location.origin.length), scrolls.get(key)]) }),
    async ({ at, past }) => {
      const keys = past.map(([url, positions], n) => {
        history[n ? "pushState" : "replaceState"](null, "", url);
        if (positions) scrolls.set(navigationKey(), positions);
        return navigationKey();
      });
      recalling = true;
      await navigation.traverseTo((shown = keys[at])).finished;
      recalling = false;
    },
  );

  addEventListener("pointerdown", () => (held ??= { work: [], released: Promise.withResolvers() }), true);
  for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
    addEventListener(type, () => {
      if (!held) return;
      const { work, released } = held;
      held = null;
      released.resolve();
      work.forEach(enqueue);
    }, true);
  }

  addEventListener("DOMContentLoaded", () => document.querySelector("[data-main]")?.focus());
})();
