// The line to the host. The page asks and the host answers, so a slow page only ever slows itself.

import { parseExactly } from "./ids.js";

/** @typedef {{ file: string | null, line: number | null, message: string, kind?: string }} Problem */

const RETRY_MS = 500;

/** A call that the host refused, or that was lost with the connection. */
export class Refusal extends Error {
  /** @param {Problem[]} problems */
  constructor(problems) {
    super(problems.map(describe).join("\n"));
    this.problems = problems;
  }
}

/**
 * @param {Problem} problem
 * @returns {string}
 */
export function describe({ file, line, message }) {
  return file ? `${file}:${line ?? 1}: ${message}` : message;
}

/** Raises "open" and "close", as often as the connection comes and goes. */
export const link = new EventTarget();

/** @type {Map<number, { resolve: (result: any) => void, reject: (refusal: Refusal) => void }>} */
const waiting = new Map();
/** @type {WebSocket | undefined} */
let socket;
let calls = 0;

const lost = () => new Refusal([{ file: null, line: null, message: "the game is not connected" }]);

/** Connects with the token in the address, and again whenever the connection is lost. */
export function connect() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  socket = new WebSocket(`ws://${location.host}/socket?token=${encodeURIComponent(token)}`);
  socket.onopen = () => link.dispatchEvent(new Event("open"));
  socket.onmessage = ({ data }) => {
    const { id, result, errors } = parseExactly(data);
    if (errors) waiting.get(id)?.reject(new Refusal(errors));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  };
  socket.onclose = () => {
    for (const { reject } of waiting.values()) reject(lost());
    waiting.clear();
    link.dispatchEvent(new Event("close"));
    setTimeout(connect, RETRY_MS);
  };
}

/**
 * Calls run side by side, so await one before making another that depends on it.
 * @param {string} name
 * @param {object} [args]
 * @returns {Promise<any>}
 */
export function call(name, args = {}) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) return reject(lost());
    calls += 1;
    waiting.set(calls, { resolve, reject });
    socket.send(JSON.stringify({ id: calls, call: name, args }));
  });
}
