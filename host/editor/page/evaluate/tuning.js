// What the page knows of the goal that is being tuned, and the calls that change it.

/** @import { Problem } from "../link.js" */
/** @import { Setup } from "../state.js" */

import { h } from "../dom.js";
import { Refusal, call } from "../link.js";
import { attempt, toast } from "../shell/toast.js";
import { state } from "../state.js";

/** @typedef {{ run: string, metrics: Record<string, number>, setup: Setup | null }} Seen */
/** @typedef {string | { target: number }} Aim */

/**
 * A line of the goal's file. Its `kind` says which of the rest it has.
 * @typedef {{ key: string, kind: "score" | "stretch" | "preference" | "wish" } & Partial<Seen & Stars & Others>} Judgement
 * @typedef {{ stars: number, note: string, from_s: number, to_s: number }} Stars
 * @typedef {{ better: Seen, worse: Seen, tie: boolean, metric: string, way: string, than: number | null }} Others
 */

/**
 * @typedef {object} Weight
 * @property {string} path
 * @property {string} help
 * @property {number} min
 * @property {number} max
 * @property {number} start
 * @property {[number, "locked" | "edited" | "unused"] | null} held
 */

/**
 * @typedef {object} Overview
 * @property {string[]} goals
 * @property {string[]} presets Those that the goal starts from.
 * @property {Setup} setup The run that it is tuned on.
 * @property {boolean} is_playable Whether its game can be played unattended.
 * @property {boolean} is_unsettled A launched game's run has been judged, and has yet to end.
 * @property {Judgement[]} judgements Oldest first.
 * @property {Record<string, Aim>} aims
 * @property {number} live_run_count
 * @property {Weight[]} weights
 * @property {string[]} metrics Those that tuning watches.
 * @property {string[]} overridden The PATHs that have unsaved values.
 * @property {Problem[]} warnings
 */

/**
 * The library's `Recommendation`.
 * @typedef {object} Best
 * @property {Record<string, number>} values
 * @property {{ path: string, from: number, to: number }[]} changes
 * @property {Comparison["metrics"]} [missed] The targets that it is clearly off, once that has been measured.
 * @property {string | null} caveat
 * @property {string | null} advice
 * @property {{ likes: Liking[], shifts: { path: string, gives: string[] }[], effects: Effect[] }} explanation
 */

/** @typedef {{ name: string, words: string, help: string, chance: number, sureness: string, curve: Point[], scored: Point[] }} Liking */
/** @typedef {{ amount: number, stars: number, doubt: number }} Point */
/** @typedef {{ metric: string, from: number, to: number, is_worth_telling: boolean }} Effect */
/** @typedef {{ seeds: number, values: Best["values"], metrics: Record<string, { start: number, tuned: number, luck: number }> }} Comparison */

/** @typedef {{ played: number, has_ended: boolean, failure: string | null }} Background */

const POLL_MS = 200;
/** While the search goes on, the best weights are asked for again no more often than this. */
const REFRESH_MS = 5000;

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
   * The calls that are under way.
   * @type {string[]}
   */
  jobs: [],
  /** @type {{ played: number, planned: number } | null} */
  progress: null,
  /**
   * The search that nobody waits for, while it lasts.
   * @type {Background | null}
   */
  background: null,
};

/** The basis of the last search that was asked for. */
let searched = "";
let overviews = 0;
/** @type {Promise<unknown>} */
let changes = Promise.resolve();
let isFollowing = false;
/** When the best weights were last asked for, and how far the search had got. */
let refreshed = { atMs: 0, played: 0, isFinal: true };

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
  follow();
  try {
    return (await ask(name, args)) ?? undefined;
  } finally {
    tuning.jobs.splice(tuning.jobs.indexOf(name), 1);
    // These play the runs that are due.
    if (["compare", "save", "next"].includes(name)) refreshed.isFinal = false;
  }
}

/** Follows the host's searches for as long as there are any. A call may leave one in the background. */
async function follow() {
  if (isFollowing) return;
  isFollowing = true;
  for (let isBusy = true; isBusy;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const wasWaiting = tuning.jobs.length > 0;
    const { awaited = null, background = null } = await call("evaluate.progress").catch(() => ({}));
    if (background?.failure && !refreshed.isFinal) tuning.failure = background.failure;
    Object.assign(tuning, { progress: awaited, background: background?.has_ended ? null : background });
    isBusy = wasWaiting || tuning.jobs.length > 0 || tuning.background !== null;
  }
  isFollowing = false;
}

/** @returns {string} It changes with anything that the best weights depend on. */
function basis() {
  const { mind, goal, overview } = tuning;
  const said = overview?.judgements.map((judgement) => ({ ...judgement, note: "" }));
  const { presets, setup, aims, weights, live_run_count } = overview ?? {};
  return JSON.stringify([mind, goal, state.view?.revision, presets, setup, said, aims, weights, live_run_count]);
}

/** @returns {boolean} Whether the goal has nothing to go by. */
export function isBlank() {
  return !tuning.overview?.judgements.length && Object.keys(tuning.overview?.aims ?? {}).length === 0;
}

/** @returns {boolean} Whether the search has found more since the best weights were asked for. */
function hasNews() {
  if (!tuning.background) return !refreshed.isFinal && !isFollowing;
  return tuning.background.played !== refreshed.played && performance.now() - refreshed.atMs > REFRESH_MS;
}

/** Asks for the best weights if those that are shown are out of date. */
export async function keepBestFresh() {
  if (!tuning.overview || tuning.overview.is_unsettled || tuning.jobs.includes("best")) return;
  const searches = searched !== basis();
  if (!searches && !hasNews()) return;
  const asked = (searched = basis());
  const isFinal = isBlank() || (!searches && !tuning.background);
  refreshed = { atMs: performance.now(), played: tuning.background?.played ?? 0, isFinal };
  if (searches) Object.assign(tuning, { comparison: null, failure: "" });
  if (isBlank()) return void (tuning.best = null);
  try {
    /** @type {Best} */
    const best = await work("best", { searches });
    // Choosing a goal clears `searched`, so one goal's answer is never shown for another.
    if (searched !== asked) return;
    // What has moved is told from before the designer's last answer.
    if (!searches) best.changes = joined(tuning.best?.changes ?? [], best.changes);
    tuning.best = best;
    if (JSON.stringify(tuning.comparison?.values) !== JSON.stringify(best.values)) tuning.comparison = null;
    if (isFinal && !tuning.failure) await measureTargets(best);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (searched === asked) Object.assign(tuning, { best: null, failure: error.message });
  }
}

/**
 * @param {Best["changes"]} earlier
 * @param {Best["changes"]} later
 * @returns {Best["changes"]}
 */
function joined(earlier, later) {
  const all = new Map(earlier.map((change) => [change.path, change]));
  for (const change of later) all.set(change.path, { ...change, from: all.get(change.path)?.from ?? change.from });
  return [...all.values()].filter(({ from, to }) => from !== to);
}

/** @param {Best} best */
async function measureTargets(best) {
  const { aims = {}, is_playable } = tuning.overview ?? {};
  if (!is_playable || Object.values(aims).every((aim) => typeof aim === "string")) return;
  const missed = await work("missed", { values: best.values });
  if (tuning.best === best) tuning.best = { ...best, missed };
}

export async function stopSearching() {
  if (tuning.background) tuning.failure = "The search was stopped.";
  await attempt(call("evaluate.stop"));
}

export function searchAgain() {
  searched = "";
}

export async function compare() {
  const asked = basis();
  const comparison = await attempt(work("compare"));
  if (comparison && asked === basis()) tuning.comparison = comparison;
}

/** @param {string} key */
export async function withdraw(key) {
  const { mind, goal } = tuning;
  const redo = h("button", { onclick: () => change("reinstate", { mind, goal, key }) }, "Put it back");
  if (await change("withdraw", { key })) toast("That no longer counts.", undefined, redo);
}

/** @param {string} key */
export function undoButton(key) {
  // The second click of a double click would land on the answer that has moved up.
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail <= 1 && withdraw(key);
  return h("button", { class: "quiet", title: "Take this back", onclick }, "Undo");
}

/**
 * Plays a run in the live view. A command's has a `mind` in place of a `game`.
 * @param {Partial<Setup> & { mind?: string }} played
 */
export async function watch({ mind, game = mind, scene, seed, seconds, agents, presets, values }) {
  const setup = { game, scene, seed, seconds, agents, presets, values };
  await attempt(call("restart", setup).then(() => call("control", { paused: false })));
}
