// Asks for a bearer token when the server wants one. It is kept in memory only, and never shown in a command.

import { element, labelled } from "./dom.js";

export let token = "";

const input = element("input", { type: "password", required: true, pattern: "\\s*[ -~]+\\s*", autocomplete: "off" });
const reason = element("p", { role: "alert" });

export const tokenForm = element(
  "form",
  { className: "token", hidden: true },
  reason,
  labelled("Token", input),
  element("button", { className: "primary" }, "Use this token"),
);

tokenForm.addEventListener("submit", (event) => {
  event.preventDefault();
  [token, input.value, tokenForm.hidden] = [input.value.trim(), "", true];
});

/** Waits for another token than the one that was refused. @param {string} refused @param {AbortSignal} [signal] */
export async function askForToken(refused, signal) {
  if (token !== refused) {
    return;
  }
  reason.textContent = refused ? "The server did not accept that token." : "This server needs a bearer token.";
  if (tokenForm.hidden) {
    tokenForm.hidden = false;
    input.focus();
  }
  await new Promise((resolve, reject) => {
    tokenForm.addEventListener("submit", resolve, { once: true });
    signal?.addEventListener("abort", reject);
  });
}
