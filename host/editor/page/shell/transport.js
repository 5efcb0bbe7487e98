// Moving through time, by button or by key.

import { call } from "../link.js";
import { state } from "../state.js";
import { wish } from "./feed.js";
import { attempt } from "./toast.js";

const OWN_CLOCK = "This game has started the editor itself, and keeps its own clock. `hotwit edit MIND` launches it.";

/** For a control that only a game which the editor has launched can obey. Pressing it says the same. */
export function unlessLaunched() {
  return state.view?.setup ? {} : { "aria-disabled": "true", title: OWN_CLOCK };
}

/** The time between two moments of the history. */
const MOMENT_S = 0.1;

/**
 * @param {{ paused?: boolean, speed?: number, step?: true }} change
 */
export function control(change) {
  attempt(call("control", change));
}

/** @param {object} setup */
export function restart(setup) {
  wish.at = undefined;
  return attempt(call("restart", setup));
}

export function goLive() {
  wish.at = undefined;
}

/**
 * Shows a past moment. A game that the editor has launched waits meanwhile.
 * @param {number} time_s
 */
export function scrub(time_s) {
  const { view } = state;
  if (!view) return;
  if (wish.at === undefined && !view.paused && view.setup) control({ paused: true });
  wish.at = time_s >= view.latest ? undefined : Math.max(view.earliest, time_s);
}

export async function playOrPause() {
  const { view } = state;
  const paused = wish.at === undefined && !view?.paused && !view?.over;
  goLive();
  if (view?.over && view.setup) await restart(view.setup);
  control({ paused });
}

/** @param {number} moments Below 0 to go back. From the present, forward is one tick of the game. */
export function step(moments) {
  if (wish.at === undefined && moments > 0) control({ paused: true, step: true });
  else scrub((wish.at ?? state.view?.latest ?? 0) + moments * MOMENT_S);
}
