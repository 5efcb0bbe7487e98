// What the page knows of the goal that is being tuned, and the calls that change it.

/** @import { Problem } from "../link.js" */
/** @import { Setup } from "../state.js" */

import { Refusal, call } from "../link.js";
import { attempt, toast } from "../shell/toast.js";
import { state } from "../state.js";

/** @typedef {{ run: string, stars: number, note: string, metrics: Record<string, number>, setup: Setup | null }} Score */
/** @typedef {{ path: string, help: string, min: number, max: number, start: number }} Weight */

/**
 * @typedef {object} Overview
 * @property {string[]} goals
 * @property {string[]} presets Those that the goal starts from.
 * @property {Setup | null} setup The match that it is tuned on.
 * @property {Score[]} scores Oldest first.
 * @property {Weight[]} weights
 * @property {string[]} metrics Those that tuning watches.
 * @property {string[]} overridden The PATHs that have unsaved values.
 * @property {Problem[]} warnings
 */

/** @typedef {{ values: Record<string, number>, changes: { path: string, from: number, to: number }[], caveat: string | null }} Best */
/** @typedef {{ seeds: number, metrics: Record<string, { start: number, tuned: number, luck: number }> }} Comparison */

const POLL_MS = 200;

export const tuning = {
  mind: "",
  goal: "default",
  /** @type {Overview | null} */
  overview: null,
  /** @type {Best | null} */
  best: null,
  /** @type {Comparison | null} */
  comparison: null,
  /** Why the last search gave nothing. */
  failure: "",
  /**
   * The long calls that are under way. The host does one at a time.
   * @type {string[]}
   */
  jobs: [],
  /** @type {{ played: number, planned: number } | null} */
  progress: null,
};

/** The basis of the last search that was asked for. */
let searched = "";
let overviews = 0;
/** @type {Promise<unknown>} */
let changes = Promise.resolve();
/** @type {number | undefined} */
let poll;

/**
 * @param {string} mind
 * @param {string} [goal] The one last used, if left out.
 */
export function choose(mind, goal) {
  const key = `goal ${state.project?.root} ${mind}`;
  if (goal) sessionStorage.setItem(key, goal);
  Object.assign(tuning, { mind, goal: sessionStorage.getItem(key) ?? "default" });
  Object.assign(tuning, { overview: null, best: null, comparison: null, failure: "" });
  searched = "";
}

/**
 * A call about the chosen goal.
 * @param {string} name
 * @param {object} [args]
 * @returns {Promise<any>}
 */
export function ask(name, args) {
  return call(`evaluate.${name}`, { mind: tuning.mind, goal: tuning.goal, ...args });
}

export async function refresh() {
  const [nth, { mind, goal }] = [(overviews += 1), tuning];
  const overview = await attempt(ask("overview"));
  if (overview && nth === overviews && mind === tuning.mind && goal === tuning.goal) tuning.overview = overview;
}

/**
 * Makes a call that adds to the goal's file, and reads the goal again.
 * @param {string} name
 * @param {object} args
 * @returns {Promise<any>} Nothing after a refusal.
 */
export async function change(name, args) {
  // One at a time, or new stars and a new note could each be written with the other's old value.
  const { mind, goal } = tuning;
  changes = changes.then(() => attempt(ask(name, { mind, goal, ...args })));
  const answer = await changes;
  await refresh();
  return answer;
}

/**
 * Makes a call that may play hundreds of matches, and follows its progress.
 * @param {string} name
 * @param {object} [args]
 * @returns {Promise<any>} Nothing if it was stopped.
 */
export async function work(name, args) {
  tuning.jobs.push(name);
  const follow = async () => (tuning.progress = await call("evaluate.progress").catch(() => null));
  poll ??= setInterval(follow, POLL_MS);
  try {
    return (await ask(name, args)) ?? undefined;
  } finally {
    tuning.jobs.splice(tuning.jobs.indexOf(name), 1);
    if (tuning.jobs.length === 0) {
      clearInterval(poll);
      [poll, tuning.progress] = [undefined, null];
    }
  }
}

/** @returns {string} It changes with anything that the best weights depend on. */
function basis() {
  const { mind, goal, overview } = tuning;
  const scores = overview?.scores.map(({ run, stars }) => [run, stars]);
  return JSON.stringify([mind, goal, state.view?.revision, overview?.presets, overview?.setup, scores]);
}

/** Searches for the best weights if those that are shown are out of date. */
export async function keepBestFresh() {
  if (!tuning.overview || tuning.jobs.includes("best") || searched === basis()) return;
  const asked = (searched = basis());
  Object.assign(tuning, { comparison: null, failure: "" });
  if (tuning.overview.scores.length === 0) return void (tuning.best = null);
  let [best, failure] = [/** @type {Best | null} */ (null), ""];
  try {
    best = (await work("best")) ?? null;
    if (!best) failure = "The search was stopped.";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    failure = error.message;
  }
  // Choosing a goal clears `searched`, so one goal's answer is never shown for another.
  if (searched === asked) Object.assign(tuning, { best, failure });
}

export function searchAgain() {
  searched = "";
}

export async function compare() {
  const asked = basis();
  const comparison = await attempt(work("compare"));
  if (comparison && asked === basis()) tuning.comparison = comparison;
}

/** @param {string} run */
export async function withdraw(run) {
  if (await change("withdraw", { run })) toast("The score no longer counts.");
}

/**
 * Plays a match in the live view.
 * @param {Setup} setup
 */
export async function watch(setup) {
  await attempt(call("restart", setup).then(() => call("control", { paused: false })));
}
