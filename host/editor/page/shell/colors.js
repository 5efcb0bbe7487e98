// One name has one colour, in the live view, the reasons and the timeline alike.

import { state } from "../state.js";

export const SERIES = ["#f2b45a", "#6fb7ff", "#ee86b7", "#6fd6b0", "#b49cff", "#f58f6e", "#c3d96b", "#66d3e0"];

/** The style sheet's colours, for canvases. */
export const INK = (() => {
  const style = getComputedStyle(document.documentElement);
  const names = ["bg", "panel", "raised", "line", "text", "dim", "accent", "good", "bad", "warn"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
})();

/** @param {string} name */
export function nameColor(name) {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) >>> 0, 0);
  return SERIES[hash % SERIES.length];
}

/**
 * Goes by a plan's place in its mind, so that the plans of one mind differ.
 * @param {string} plan
 */
export function planColor(plan) {
  const minds = state.project?.minds ?? {};
  // A planner that lists no plans names them after its Acts.
  const names = [minds[state.view?.watched?.mind], ...Object.values(minds)]
    .map((mind) => (mind?.plans.length ? mind.plans : mind?.acts))
    .find((names) => names?.includes(plan));
  return names ? SERIES[names.indexOf(plan) % SERIES.length] : nameColor(plan);
}

/** @param {string | undefined} outcome */
export function outcomeTone(outcome) {
  if (outcome === "success") return "good";
  return ["failure", "timeout", "refused"].includes(outcome ?? "") ? "bad" : "dim";
}
