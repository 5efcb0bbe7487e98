// Keeps `state` filled. One `view` is asked for at a time, and only when the browser is ready to draw it.

/** @import { View } from "../state.js" */

import { Refusal, call, connect, link } from "../link.js";
import { announce, state } from "../state.js";

const FRAME_MS = 30;
/** A hidden page draws no frames, but its panels should still hear that a match has ended. */
const HIDDEN_MS = 500;
/** While the game stands still, the page asks less often, unless it wants to see something else. */
const STILL_MS = 120;
const MOST_ENTRIES = 60_000;
const MOST_ENDINGS = 4_000;

/** What the page is asking to see. */
export const wish = {
  /**
   * A past moment, or nothing for the present.
   * @type {number | undefined}
   */
  at: undefined,
  /** @type {[number, number, number, number] | undefined} */
  rect: undefined,
};

export function startFeed() {
  link.addEventListener("open", follow);
  connect();
}

let connections = 0;

/** Runs until the next connection, which may be to another process, and so starts from nothing. */
async function follow() {
  const connection = (connections += 1);
  /** @type {View | undefined} */
  let last;
  while (connection === connections) {
    const [asked_ms, asked, time] = [performance.now(), JSON.stringify(wish), last?.time];
    try {
      last = await refresh(last);
    } catch (error) {
      if (!(error instanceof Refusal)) reportError(error);
      await delay(HIDDEN_MS);
    }
    await delay(asked_ms + FRAME_MS - performance.now());
    const isStill = last?.time === time && (last?.paused || last?.over || last?.held || wish.at !== undefined);
    while (isStill && asked === JSON.stringify(wish) && performance.now() < asked_ms + STILL_MS) await delay(FRAME_MS);
    await Promise.race([new Promise(requestAnimationFrame), delay(HIDDEN_MS)]);
  }
}

/**
 * @param {View | undefined} last
 * @returns {Promise<View>}
 */
async function refresh(last) {
  /** @type {View} */
  const view = await call("view", { ...wish, edition: last?.edition, since: last?.next ?? 0 });
  const isRevised = view.revision !== last?.revision;
  if (isRevised) state.project = await call("project");
  if (view.edition !== last?.edition) [state.log, state.endings] = [[], []];
  if (view.epoch !== last?.epoch) [wish.at, state.marked] = [undefined, null];
  if (view.chosen !== last?.chosen || (view.held && view.held.number !== last?.held?.number)) recall(view);
  const isHeld = wish.at === undefined && view.held && view.held.number === inMidThink?.number;
  if (isHeld && inMidThink?.watched.agent === view.chosen) view.watched = inMidThink.watched;
  for (const entry of view.log) {
    if (entry.stage === "plan" && entry.event === "leave") state.endings.push(entry);
    else if (entry.stage !== "plan" || entry.event !== "enter") state.log.push(entry);
  }
  if (state.endings.length > MOST_ENDINGS) state.endings = state.endings.slice(-MOST_ENDINGS / 2);
  if (state.log.length > MOST_ENTRIES) state.log = state.log.slice(-MOST_ENTRIES / 2);
  state.view = view;
  if (isRevised) announce("project");
  announce("view");
  return view;
}

/** @type {{ number: number, watched: Record<string, any> } | undefined} */
let inMidThink;

/**
 * Has the host work out the chosen agent's past and, at a breakpoint, the think that is being held.
 * @param {View} view
 */
async function recall({ held, chosen }) {
  const watched = chosen !== null && (await call("recall").catch(() => null));
  if (held && watched) inMidThink = { number: held.number, watched };
}

/** @param {number} ms */
function delay(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
