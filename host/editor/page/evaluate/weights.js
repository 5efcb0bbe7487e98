// Where the scores have moved each weight, within its range.

/** @import { Best, Weight } from "./tuning.js" */

import { h, short } from "../dom.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { searchAgain, tuning } from "./tuning.js";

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
    advice(),
    moved,
    h("details", null, summary, still),
  );
}

function advice() {
  return part(
    h("div", { class: "ev-advice" }),
    () => ({ scores: tuning.overview?.scores.length, caveat: tuning.best?.caveat, failure: tuning.failure }),
    ({ scores, caveat, failure }) => {
      if (failure)
        return h("p", { class: "warn" }, failure, " ", h("button", { onclick: searchAgain }, "Search again"));
      const first =
        "Score about a dozen runs, and the weights move towards what you like. Some runs are bad on purpose.";
      const text = scores === 0 ? first : caveat;
      return text && h("p", { class: "dim" }, text);
    },
  );
}

/**
 * Those that have moved, farthest first, or else the others.
 * @param {boolean} haveMoved
 */
function weights(haveMoved) {
  const { overview, best, mind } = tuning;
  const playing = state.view?.watched?.mind === mind ? state.view.values : {};
  return (overview?.weights ?? [])
    .map((weight) => ({
      ...weight,
      best: best?.values[weight.path] ?? weight.start,
      now: playing[weight.path],
      last: best?.changes.find((change) => change.path === weight.path),
    }))
    .filter(({ start, best }) => (start !== best) === haveMoved)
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

/** @param {Weight & { best: number, now: unknown, last: Best["changes"][number] | undefined }} weight */
function row({ path, help, min, max, start, best, now, last }) {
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
  );
}
