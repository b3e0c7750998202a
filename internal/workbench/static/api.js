// Sends calls to the server. Paths are relative, so that the page works under a proxy's prefix.

import { askForToken, token } from "./token.js";

/** @import { Fault, Progress } from "./replies.js" */

/**
 * @typedef {null | boolean | number | string | Json[] | {[name: string]: Json}} Json
 * @typedef {{[field: string]: string | File}} Form
 * @typedef {{path: string, accept?: string, width?: number} & ({json: Json} | {form: Form})} Call
 */

export const svg = "image/svg+xml";

/** Why a call has no answer. */
export class Refusal extends Error {
  /** @param {Fault[]} faults */
  constructor(faults) {
    super(faults[0]?.detail);
    this.faults = faults;
  }
}

/** Words whatever a call threw. @param {unknown} error @returns {Fault[]} */
export function faultsOf(error) {
  if (error instanceof Refusal) {
    return error.faults;
  }
  const detail = `No answer came: the server may have stopped, or the data may be past its size limit (${error}).`;
  return [{ pointer: "", detail }];
}

/** @param {Call} call */
export const urlOf = (call) => new URL(call.path + (call.width ? `?width=${call.width}` : ""), document.baseURI).href;

/** @param {Call} call */
function bodyOf(call) {
  if ("json" in call) {
    return JSON.stringify(call.json);
  }
  const body = new FormData();
  for (const [field, value] of Object.entries(call.form)) {
    body.append(field, value);
  }
  return body;
}

/** @param {Call} call @param {AbortSignal} [signal] @returns {Promise<Response>} */
export async function send(call, signal) {
  const sent = token;
  const headers = new Headers({ Accept: call.accept ?? "application/json" });
  if (sent) {
    headers.set("Authorization", `Bearer ${sent}`);
  }
  const response = await fetch(urlOf(call), { method: "POST", headers, body: bodyOf(call), signal });
  if (response.ok) {
    return response;
  }
  if (response.status === 401) {
    await askForToken(sent, signal);
    return send(call, signal);
  }
  if (response.headers.get("Content-Type") === "application/problem+json") {
    throw new Refusal((await response.json()).errors);
  }
  throw new Refusal([{ pointer: "", detail: `The server, or a proxy before it, answered ${response.status}.` }]);
}

/** @template Reply @param {Call} call @returns {Promise<Reply>} */
export const ask = async (call) => (await send(call)).json();

/**
 * Asks for a reply with its progress. EventSource would do this, but it cannot post.
 * @template Reply
 * @param {Call} call
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onprogress
 * @returns {Promise<Reply>}
 */
export async function watch(call, signal, onprogress) {
  const { body } = await send({ ...call, accept: "text/event-stream" }, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [event, line] = ["", ""];
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const [first, ...rest] = chunk.value.split("\n");
    line += first;
    for (const next of rest) {
      if (line.startsWith("event: ")) {
        event = line.slice("event: ".length);
      } else if (line.startsWith("data: ")) {
        const data = JSON.parse(line.slice("data: ".length));
        if (event === "result") {
          return data;
        }
        if (event === "problem") {
          throw new Refusal(data.errors);
        }
        onprogress(data);
      }
      line = next;
    }
  }
  throw new Error("the reply broke off");
}
