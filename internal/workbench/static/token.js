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

/** @type {EventTarget | null} what had the focus before the form did */
let interrupted = null;

tokenForm.addEventListener("focusin", ({ relatedTarget }) => {
  if (relatedTarget instanceof Node && !tokenForm.contains(relatedTarget)) {
    interrupted = relatedTarget;
  }
});
tokenForm.addEventListener("submit", (event) => {
  event.preventDefault();
  [token, input.value, tokenForm.hidden] = [input.value.trim(), "", true];
  if (interrupted instanceof HTMLElement) {
    interrupted.focus();
  }
});

/** Waits for another token than the one that was refused. @param {string} refused @param {AbortSignal} signal */
export async function askForToken(refused, signal) {
  if (token !== refused) {
    return;
  }
  signal.throwIfAborted();
  reason.textContent = refused ? "The server did not accept that token." : "This server needs a bearer token.";
  if (tokenForm.hidden) {
    tokenForm.hidden = false;
    // Taking the focus from a field would take the rest of what is being typed there too.
    if (!document.activeElement?.matches("input, textarea, select")) {
      input.focus();
    }
  }
  await new Promise((resolve, reject) => {
    tokenForm.addEventListener("submit", resolve, { once: true, signal });
    signal.addEventListener("abort", reject);
  });
}
