import { begin, complain } from "./requests.js";

const operator = document.getElementById("operator");
// A name typed in this tab outranks `--operator`, which outranks one typed on another day.
operator.value = sessionStorage.getItem("operator") || operator.value || localStorage.getItem("operator");
operator.addEventListener("input", () => {
  for (const storage of [sessionStorage, localStorage]) storage.setItem("operator", operator.value);
});

addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!operator.reportValidity()) return;
  const filled = [...new FormData(event.target)].filter(([, value]) => value);
  const button = event.target.querySelector("button");
  button.disabled = true;
  await begin({ operator: operator.value, ...Object.fromEntries(filled) }).catch((error) => complain(error.message));
  button.disabled = false;
});
