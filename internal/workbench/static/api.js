// Sends calls to the server. Paths are relative, so that the page works under a proxy's prefix.

import { askForToken, token } from "./token.js";

/** @import { Fault, Problem, Progress } from "./replies.js" */

/**
 * @typedef {null | boolean | number | string | Json[] | {[name: string]: Json}} Json
 * @typedef {{[field: string]: string | File}} Form
 * @typedef {{path: string, form: Form}} FormCall
 * @typedef {{path: string, accept?: string, width?: number} & ({json: Json} | {form: Form})} Call
 */

export const svg = "image/svg+xml";

/** Why a call has no answer. */
export class Failure extends Error {
  /** @param {Fault[]} faults @param {number} status of the reply, or 0 if none came */
  constructor(faults, status) {
    super(faults[0]?.detail);
    this.faults = faults;
    this.status = status;
  }

  /** Whether the same call could succeed another time. */
  get mayPass() {
    return this.status === 0 || this.status === 408 || this.status === 429 || this.status >= 500;
  }

  /** Words whatever a call threw. @param {unknown} error */
  static of(error) {
    const detail = "No answer came. The network or the server may be down, or the data may be past its size limit.";
    return error instanceof Failure ? error : new Failure([{ pointer: "", detail }], 0);
  }
}

/** @param {Problem} problem */
function failureOf({ status, errors }) {
  const advice =
    "Try fewer draws or chains under Settings, a simpler model or fewer rows, or start the server with a longer --timeout.";
  const advised = (/** @type {Fault} */ fault) =>
    status === 503 && fault.detail.includes("deadline") ? { ...fault, detail: `${fault.detail}. ${advice}` } : fault;
  return new Failure(errors.map(advised), status);
}

/** @param {Response} response */
async function refusalIn(response) {
  const { status, headers } = response;
  if (headers.get("Content-Type") === "application/problem+json") {
    return failureOf(await response.json());
  }
  const advice = status === 504 ? " It gave up waiting, so ask for less, or give the proxy a longer timeout." : "";
  return new Failure(
    [{ pointer: "", detail: `The server, or a proxy before it, answered ${status}.${advice}` }],
    status,
  );
}

/** The text of one of the page's own files. @param {string} path @param {AbortSignal} signal */
export async function fetchText(path, signal) {
  const response = await fetch(path, { signal });
  if (!response.ok) {
    throw await refusalIn(response);
  }
  return response.text();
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

/** @param {Call} call @param {AbortSignal} signal @returns {Promise<Response>} */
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
  throw await refusalIn(response);
}

/** @template Reply @param {Call} call @param {AbortSignal} signal @returns {Promise<Reply>} */
export const ask = async (call, signal) => (await send(call, signal)).json();

/** @param {Call} call @param {AbortSignal} signal */
export const askForText = async (call, signal) => (await send(call, signal)).text();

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
          throw failureOf(data);
        }
        onprogress(data);
      }
      line = next;
    }
  }
  throw new Error("the reply broke off");
}
