import { begin, complain, isFilled, keepName, knownName, useName } from "./requests.js";

const operator = document.getElementById("operator");
operator.value = knownName(operator.value);
useName(operator.value);
operator.addEventListener("input", () => keepName(operator.value));

for (const link of document.querySelectorAll(".resume")) {
  link.addEventListener("click", (event) => (isFilled(operator) ? useName(operator.value) : event.preventDefault()));
}

const buttons = document.querySelectorAll("form button");
const enable = (enabled) => buttons.forEach((button) => (button.disabled = !enabled));
addEventListener("pageshow", () => enable(true));

addEventListener("submit", async (event) => {
  event.preventDefault();
  complain("");
  if (!isFilled(operator, ...event.target.elements)) return;
  const wanted = Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value.trim()));
  if (wanted.practice) wanted.practice = true;
  if (wanted.seed) wanted.seed = Number(wanted.seed);
  enable(false); // Until the next page is there, so that a second click begins no second recording.
  await begin({ operator: operator.value, ...wanted }).catch((error) => (complain(error.message), enable(true)));
});
