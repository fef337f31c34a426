// The recorder's page. Its only state is the outbox: the server has every other event, and tells it all.
import { outbox } from "./outbox.js";
import { begin, complain, isFilled, keepName, knownName, request, useName } from "./requests.js";
import { liveView } from "./screen.js";
import { stepList } from "./steps.js";

const $ = (id) => document.getElementById(id);
const on = (selector, type, handle) => {
  for (const element of document.querySelectorAll(selector)) element.addEventListener(type, (event) => handle(element, event));
};
const saveButtons = document.querySelectorAll("[data-saves]");
const toApp = () => $("keys").focus({ preventScroll: true });

let automated = Boolean(navigator.webdriver) || /Headless/.test(navigator.userAgent);
let operator = knownName(history.state?.operator ?? document.body.dataset.operator);
let events;
let state;
let stopped = false;
let away = true;
let verdict;
let afterSaving;
let returnsSeen = 0; // How many undone steps' narrations had come back when the box was last filled.

function edit(message) {
  complain("");
  events.post({ time: Date.now() / 1000, ...message });
}

// Keys wait their turn while the view is covered. The pointer cannot see what it would land on.
function input(message, event) {
  if (stopped || !events) return;
  if (!event.isTrusted && !automated && event.type !== "compositionend") {
    events.post({ type: "attach", operator, automated: (automated = true) });
  }
  if (["move", "rest"].includes(message.type)) {
    if ($("cover").hidden && !state?.ended) events.send(message);
  } else if (message.type === "up") {
    events.post(message);
  } else {
    edit(message);
  }
}

// The server's word on narration counts only once it has dealt with all that was sent.
function show() {
  const current = !events.waiting().length;
  const count = state?.steps.length ?? 0;
  // With no reply to see, an operator would press these again and again.
  $("undo").disabled = away || !count;
  for (const button of saveButtons) button.disabled = away;
  if (!state) return;
  const box = $("narration");
  const writing = document.activeElement === box;
  if (current && !(writing && box.value)) {
    Object.assign(box, { value: state.pending, readOnly: false });
    returnsSeen = state.returns;
    if (writing && box.value) narrate(true);
  }
  const focused = document.activeElement;
  showSteps(state.steps, state.tick, current);
  // The rest of a sentence under a step that has been undone must not be typed into the app.
  if (focused.matches(".note") && !focused.isConnected) box.focus();
}

// The latest action, or narration for the next, that the server has yet to deal with.
const lastUnsent = () => events.waiting().findLast(({ type, step }) => step === undefined && !["undo", "attach"].includes(type));

function cover(text) {
  $("cover").hidden = !text;
  $("cover").firstElementChild.textContent = text;
}

const view = liveView($("screen"), $("keys"), input);
const showSteps = stepList($("steps"), edit);

const news = {
  state(told) {
    state = told;
    const count = state.steps.length && state.steps.at(-1).number + 1;
    $("brief").textContent = state.brief;
    $("tick").textContent = `Each step takes ${state.tick} seconds on the world's clock`;
    $("tick").hidden = !state.tick;
    $("source").textContent = state.source;
    $("source").hidden = false;
    $("count").textContent = `${count} (an agent gets ${state.budget})`;
    $("count").classList.toggle("over", count > state.budget);
    $("by").textContent = `by ${state.by}`;
    $("grade-seen").hidden = !state.gradeSeen;
    $("others").textContent = `It holds work by ${state.others}, which is not yours to discard. Finish it, or leave it.`;
    $("others").hidden = !state.others;
    $("discard").querySelector(".primary").disabled = Boolean(state.others);
    $("working").hidden = state.ended;
    show();
  },
  count({ saved, passed, done, total }) {
    const [yours, good, all, of] = [saved, passed, done, total].map((figure) => figure.toLocaleString("en"));
    $("recorded").textContent = `You: ${yours} saved, ${good} passed · Queue: ${all} of ${of}`;
    $("recorded").hidden = false;
  },
  lessons(lessons) {
    const item = ({ text, done }) => Object.assign(document.createElement("li"), { textContent: text, className: done ? "done" : "" });
    $("lessons").replaceChildren(...lessons.map(item));
  },
  dealt(count) {
    events.dealt(count);
    show();
  },
  review(html) {
    $("review").innerHTML = html ?? ""; // Escaped by the server's templates.
    for (const element of [$("review"), ...saveButtons]) element.hidden = !html;
    $("begin")?.classList.toggle("primary", Boolean(html));
    $("steps").scrollTop = $("steps").scrollHeight;
  },
  busy(text) {
    cover(text);
    if (!text && document.activeElement === document.body) toApp();
  },
  cursor: (shape) => ($("screen").style.cursor = shape),
  copied: (text) => navigator.clipboard?.writeText(text).catch(() => {}),
  refused: complain,
  stopped(why) {
    stopped = true;
    cover(why);
    $("retry").hidden = false;
  },
  verdict: (told) => (verdict = told),
  saved(name) {
    stopped = true;
    events.dealt(Infinity);
    cover("Saved.");
    afterSaving(name);
  },
};

function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/live`);
  socket.onopen = () => {
    away = false;
    events.connect(socket, { type: "attach", time: Date.now() / 1000, operator, automated });
    show();
  };
  socket.onmessage = async ({ data }) => {
    if (data instanceof Blob) return view.draw(data).then(() => events.send({ type: "drawn" }));
    const { type, value } = JSON.parse(data);
    news[type](value);
  };
  socket.onclose = () => {
    away = true;
    show();
    if (stopped) return;
    cover("The server is away. Your steps are kept, and what you type or send now goes to it when it is back.");
    setTimeout(connect, 1000);
  };
}

function start() {
  history.replaceState({ operator }, ""); // A reload keeps the name, whatever another tab goes by.
  useName(operator);
  events = outbox(`outbox ${location.pathname} ${operator}`);
  // The box takes no words until it holds those that wait, which they would overwrite.
  const last = lastUnsent();
  if (last?.type === "narrate") {
    Object.assign($("narration"), { value: last.text, readOnly: false });
    returnsSeen = last.returns_seen;
  }
  connect();
  toApp();
}

function save(then) {
  afterSaving = then;
  complain("");
  events.send({ type: "save" });
}

// After "Save and next", the top bar gives the verdict on the recording before this one.
function showLast() {
  const last = JSON.parse(sessionStorage.getItem("last"));
  sessionStorage.removeItem("last");
  if (!last?.verdict) return;
  Object.assign($("last"), { href: last.url, textContent: `Your last recording ${last.verdict}`, hidden: false });
  $("last").classList.add(last.verdict === "passed" ? "good" : "bad");
}

const toStudio = () => location.assign("/studio");
const discard = (then) => request(location.pathname, { method: "DELETE" }).then(then, (error) => complain(error.message));
const viewer = (name) => `/studio/view/recordings/${name}`;
const narrate = (writing) => edit({ type: "narrate", text: $("narration").value, writing, returns_seen: returnsSeen });
const act = (action) => edit({ type: "act", action });
const forms = {
  ask: ({ text }) => act({ action: "ask_user", text }),
  answer: ({ text, value, confidence }) => act({ action: "answer", text, value: value.trim(), confidence: confidence ? confidence / 100 : null }),
  wait: ({ time }) => act({ action: "wait", time: Number(time) }),
  name({ name }) {
    keepName((operator = name.trim()));
    start();
  },
  discard: () => discard(toStudio),
};

on("[data-opens]", "click", (button) => $(button.dataset.opens).showModal());
on("[data-cancel]", "click", (button) => button.closest("dialog").close());
on("dialog", "close", toApp);
on("dialog form", "submit", (form, event) => {
  if (!isFilled(...form.elements)) return event.preventDefault();
  forms[form.parentElement.id](Object.fromEntries(new FormData(form)));
  form.reset();
});
on("dialog textarea", "keydown", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit();
});
on(".travel button", "click", ({ dataset }, event) => {
  input({ type: "key", time: Date.now() / 1000, key: dataset.key, modifiers: dataset.with ? [dataset.with] : [] }, event);
});
on("#undo", "click", () => edit({ type: "undo" }));
on("#done", "click", () => act({ action: "terminate", status: "success" }));
on("#decline", "click", () => act({ action: "terminate", status: "failure" }));
on("#retry", "click", () => location.reload());
on("#save", "click", () => save((name) => location.assign(viewer(name))));
on("#next", "click", () => save((name) => {
  sessionStorage.setItem("last", JSON.stringify({ url: viewer(name), verdict }));
  begin({ operator }).catch(() => (sessionStorage.removeItem("last"), toStudio()));
}));
on("#leave", "click", () => discard(toStudio));
on("#begin", "click", () => discard(() => begin({ operator }).catch(toStudio)));
on("#narration", "input", () => narrate(true));
on("#narration", "blur", (box) => box.value && narrate(false));
on("#narration", "focus", (box) => {
  // An action that is on its way has taken these words, although the server has yet to say so.
  const last = lastUnsent();
  if (last && last.type !== "narrate") box.value = "";
  if (box.value) narrate(true);
});
// A double click's second half would land on whatever its first brought up, such as Discard's dialog.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not(#undo, .travel *)")) return;
  event.preventDefault();
  event.stopPropagation();
  toApp();
}, true);
// Whatever else is clicked, the keys go back to the app, unless there is text to write or to copy.
addEventListener("click", ({ target }) => {
  const selected = !target.closest("button") && !getSelection().isCollapsed;
  if (!target.closest("label, input, dialog") && !selected) toApp();
});
addEventListener("keydown", (event) => {
  const narrating = event.target.matches("#narration, .note") && !event.isComposing;
  if (event.key === "F2") $("narration").focus();
  else if (narrating && (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) toApp();
  else return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  if (document.querySelector("dialog[open] textarea")?.value.trim()) event.preventDefault();
});

showLast();
if (operator) start();
else $("name").showModal();
