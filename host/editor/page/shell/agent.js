// The watched agent: reading its Methods and its log, and changing it.

/** @import { Entry } from "../state.js" */

import { call } from "../link.js";
import { on, playingMind, state } from "../state.js";
import { wish } from "./feed.js";
import { attempt } from "./toast.js";

/** The entities that the live view and the reasons both mark. */
export const marked = {
  /**
   * Under the pointer in the reasons.
   * @type {number | undefined}
   */
  pointed: undefined,
  /**
   * Clicked, so that its memory is open.
   * @type {number | undefined}
   */
  picked: undefined,
};

/**
 * A Method value as the agent has it, with what it has learned.
 * @param {string} path
 * @returns {any}
 */
export function valueAt(path) {
  const value = state.view?.values[path];
  return typeof value === "number" ? value + (state.view?.watched?.learned[path] ?? 0) : value;
}

/**
 * The keys of the Method table at a PATH.
 * @param {string} path
 * @returns {string[]}
 */
export function keysAt(path) {
  const below = Object.keys(state.view?.values ?? {}).filter((other) => other.startsWith(`${path}.`));
  return [...new Set(below.map((other) => other.slice(path.length + 1).split(".")[0]))];
}

/** The declaration of the game being played. */
export function currentGame() {
  return state.project?.games[state.project.minds[playingMind() ?? ""]?.game];
}

/**
 * The watched agent's last few records up to the moment shown, latest first.
 * @param {number} count
 * @param {(entry: Entry) => boolean} test
 * @returns {Entry[]}
 */
export function lately(count, test) {
  const { log, view } = state;
  /** @type {Entry[]} */
  const found = [];
  for (let place = log.length - 1; view && place >= 0 && found.length < count; place--) {
    const entry = log[place];
    if (entry.agent === view.watched?.agent && entry.t <= view.time + 1e-6 && test(entry)) found.push(entry);
  }
  return found;
}

/**
 * The arguments that an Operate was started with, if the agent was being watched then.
 * @param {number} op
 * @returns {Record<string, any>}
 */
export function argumentsOf(op) {
  return lately(1, (entry) => entry.op === op && entry.event === "start")[0]?.args ?? {};
}

/** The past cannot be changed, and nor can an agent that a breakpoint holds in mid-think. */
export function isLocked() {
  return wish.at !== undefined || Boolean(state.view?.held);
}

/**
 * @param {string} kind Such as "believe".
 * @param {object} [fields] All but `agent`.
 */
export function editAgent(kind, fields) {
  return attempt(call("edit", { edit: { [kind]: { agent: state.view?.watched?.agent, ...fields } } }));
}

/** @param {number | null} agent */
export function watch(agent) {
  marked.picked = undefined;
  return attempt(call("watch", { agent }));
}

/** Reading them takes a copy of the game, so they are asked for less often where that is slow. */
const READINGS_MS = 400;
const reading = { wanted_ms: -Infinity, next_ms: 0, of: "" };

/**
 * An input's present value for the watched agent. Asking keeps them coming.
 * @param {string} input
 * @returns {unknown} Nothing until they have come, or in the past.
 */
export function readingOf(input) {
  reading.wanted_ms = performance.now();
  return wish.at === undefined && Object.hasOwn(state.readings, input) ? state.readings[input] : undefined;
}

on("view", async () => {
  const { watched, held, latest, revision, next } = state.view ?? {};
  const [asked_ms, of] = [performance.now(), `${watched?.agent} ${latest} ${revision} ${next}`];
  if (!reading.of.startsWith(`${watched?.agent} `)) state.readings = {};
  if (!watched || held || of === reading.of || asked_ms < reading.next_ms || asked_ms - reading.wanted_ms > 1000)
    return;
  Object.assign(reading, { of, next_ms: Infinity });
  state.readings = await call("methods.readings", { agent: watched.agent }).catch(() => ({}));
  reading.next_ms = asked_ms + Math.max(READINGS_MS, 10 * (performance.now() - asked_ms));
});
