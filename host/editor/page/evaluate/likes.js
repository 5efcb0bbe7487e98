// What the designer seems to like, as words and plots, and what the best weights do about it.

/** @import { Liking } from "./tuning.js" */

import { h, short, svg } from "../dom.js";
import { part } from "./part.js";
import { searchAgain, tuning } from "./tuning.js";

const PLOT = { width: 196, height: 84, left: 18, bottom: 15, edge: 5 };
const FIRST = "Score about a dozen runs, and the weights move towards what you like. Some runs are bad on purpose.";

/** @returns {HTMLElement} */
export function likesSection() {
  const cards = part(
    h("div", { class: "ev-likes" }),
    () => tuning.best?.explanation.likes ?? [],
    (likes) => likes.slice(0, 4).map(card),
  );
  return h("div", { class: "section" }, h("h3", null, "What you seem to like"), advice(), cards, effects());
}

function advice() {
  const pick = () => {
    const { overview, best, failure } = tuning;
    const isBlank = overview?.judgements.length === 0;
    const isVague = !isBlank && best?.explanation.likes.length === 0;
    return { first: isBlank ? FIRST : isVague && "Nothing stands out yet.", ...best, explanation: null, failure };
  };
  return part(h("div", { class: "ev-advice" }), pick, ({ first, caveat, advice, failure }) => {
    if (failure) return h("p", { class: "warn" }, failure, " ", h("button", { onclick: searchAgain }, "Search again"));
    return [
      first && h("p", { class: "dim" }, first),
      caveat && h("p", { class: "warn" }, caveat),
      advice && h("p", { class: "good" }, advice),
    ];
  });
}

/** @param {Liking} liking */
function card(liking) {
  const { words, help, sureness, chance, curve } = liking;
  return h(
    "figure",
    { title: help },
    h(
      "figcaption",
      null,
      h("strong", null, words),
      " ",
      h("span", { class: "dim" }, `${sureness}, ${Math.min(99, Math.round(100 * chance))}%`),
    ),
    curve.length > 0 ? plot(liking) : h("p", { class: "dim" }, help),
  );
}

/** @param {Liking} liking */
function plot({ name, curve, scored }) {
  const { width, height, left, bottom, edge } = PLOT;
  const [first, last] = [curve[0].amount, curve[curve.length - 1].amount];
  const within = (/** @type {number} */ share) => Math.min(1, Math.max(0, share));
  const x = (/** @type {number} */ amount) => left + (width - left - edge) * within((amount - first) / (last - first));
  const y = (/** @type {number} */ stars) => edge + (height - bottom - edge) * within((5 - stars) / 4);
  const line = (/** @type {number} */ doubts) =>
    curve.map(({ amount, stars, doubt }) => `${x(amount)},${y(stars + doubts * doubt)}`);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Stars against ${name}` },
    [1, 3, 5].map((stars) => [
      svg("line", { x1: left, x2: width - edge, y1: y(stars), y2: y(stars) }),
      svg("text", { x: 0, y: y(stars) + 3 }, `${stars}★`),
    ]),
    svg("polygon", { points: [...line(1), ...line(-1).reverse()].join(" ") }),
    svg("polyline", { points: line(0).join(" ") }),
    scored.map(({ amount, stars }) => svg("circle", { cx: x(amount), cy: y(stars), r: 2.2 })),
    svg("text", { x: left, y: height - 2 }, short(first)),
    svg("text", { x: width - edge, y: height - 2, "text-anchor": "end" }, short(last)),
  );
}

function effects() {
  return part(
    h("dl", { class: "ev-metrics ev-effects", "aria-label": "What the best weights do" }),
    () => tuning.best?.explanation.effects.filter((effect) => effect.is_worth_telling) ?? [],
    (all) => [
      all.length > 0 && h("p", null, "With the best weights, on average:"),
      all.map(({ metric, from, to }) =>
        h(
          "div",
          null,
          h("dt", { class: "clip grow" }, metric),
          h("dd", { class: "num" }, h("span", { class: "dim" }, rough(from), " → "), rough(to)),
        ),
      ),
    ],
  );
}

/** @param {number} mean Of a few runs, so a third figure would be luck. */
function rough(mean) {
  return short(Math.abs(mean) < 100 ? Number(mean.toPrecision(2)) : mean);
}
