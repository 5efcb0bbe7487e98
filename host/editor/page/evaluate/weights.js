// Where the scores have moved each weight, within its range.

/** @import { Best, Weight } from "./tuning.js" */

import { h, short, svg } from "../dom.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { change, tuning } from "./tuning.js";

/** @returns {HTMLElement} */
export function weightsSection() {
  const key = (/** @type {string} */ name, /** @type {string} */ text) => [h("i", { class: name }), text];
  const legend = h(
    "span",
    { class: "ev-legend dim" },
    key("start", "start"),
    key("best", "best"),
    key("now", "this run"),
    h("i", { class: "ev-last" }, "▲▼"),
    "last score",
  );
  const [moved, still] = [rows(true), rows(false)];
  const summary = part(
    h("summary", { class: "dim" }),
    () => weights(false).length,
    (count) => `${count} at the starting point`,
  );
  return h(
    "div",
    { class: "section" },
    h("div", { class: "row" }, h("h3", { class: "grow" }, "Weights"), legend),
    moved,
    h("details", null, summary, still),
  );
}

/**
 * Those that have moved or are locked, farthest first, or else the others.
 * @param {boolean} haveMoved
 */
function weights(haveMoved) {
  const { overview, best, mind } = tuning;
  const playing = state.view?.watched?.mind === mind ? state.view.values : {};
  return (overview?.weights ?? [])
    .map((weight) => ({
      ...weight,
      best: weight.held?.[0] ?? best?.values[weight.path] ?? weight.start,
      now: playing[weight.path],
      gives: best?.explanation.shifts.find((shift) => shift.path === weight.path)?.gives ?? [],
      last: best?.changes.find((change) => change.path === weight.path),
    }))
    .filter(({ start, best, held }) => (start !== best || (held !== null && held[1] !== "unused")) === haveMoved)
    .sort((a, b) => Math.abs(b.best - b.start) / (b.max - b.min) - Math.abs(a.best - a.start) / (a.max - a.min));
}

/** @param {boolean} haveMoved */
function rows(haveMoved) {
  return part(
    h("div", { class: haveMoved ? "ev-moved" : "ev-still" }),
    () => weights(haveMoved),
    (all) => all.map(row),
  );
}

/** @param {Weight & { best: number, now: unknown, gives: string[], last: Best["changes"][number] | undefined }} weight */
function row({ path, help, min, max, start, best, now, last, held, gives }) {
  const percent = (/** @type {number} */ value) => 100 * Math.min(1, Math.max(0, (value - min) / (max - min)));
  const mark = (/** @type {string} */ name, /** @type {number} */ value) =>
    h("i", { class: name, style: `left: ${percent(value)}%` });
  const [left, right] = [percent(Math.min(start, best)), percent(Math.max(start, best))];
  const title = [path, help, `Range: ${min} to ${max}`, typeof now === "number" && `This run: ${short(now)}`];
  return h(
    "div",
    { class: "ev-weight", title: title.filter(Boolean).join("\n") },
    h("span", { class: "clip ev-path" }, h("bdi", null, path)),
    h(
      "span",
      { class: "ev-track" },
      h("i", { class: "way", style: `left: ${left}%; width: ${right - left}%` }),
      mark("start", start),
      typeof now === "number" && mark("now", now),
      best !== start && mark("best", best),
    ),
    h(
      "span",
      { class: "num" },
      best === start ? short(start) : [h("span", { class: "dim" }, short(start), " → "), short(best)],
    ),
    h(
      "span",
      { class: "ev-last", title: last && `The last score moved it from ${last.from} to ${last.to}` },
      last && (last.to > last.from ? "▲" : "▼"),
    ),
    lock(path, best === start ? null : best, held?.[1]),
    held?.[1] === "edited" && h("p", { class: "warn clip" }, "You edited it, so it stays. Unlock it to let it move."),
    gives.length > 0 && h("p", { class: "dim clip" }, gives.join(", ")),
  );
}

/**
 * @param {string} path
 * @param {number | null} value Null holds it wherever the files have it.
 * @param {string | undefined} hold
 */
function lock(path, value, hold) {
  const isLocked = hold === "locked" || hold === "edited";
  const onclick = () => (isLocked ? change("unlock", { path }) : change("lock", { path, value }));
  const title = isLocked ? "Let it move" : "Keep it here";
  const shape = `M2.5 5.5h7v5h-7zM4 5.5v-2a2 2 0 0 1 4 0${isLocked ? "v2" : ""}`;
  return h(
    "button",
    { class: "quiet ev-lock", "aria-label": `Lock ${path}`, "aria-pressed": `${isLocked}`, title, onclick },
    svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d: shape })),
  );
}
