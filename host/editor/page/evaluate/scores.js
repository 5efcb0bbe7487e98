// The goal's scores so far, newest first. Each can be changed, watched again or taken back.

/** @import { Score } from "./tuning.js" */

import { h, short } from "../dom.js";
import { part } from "./part.js";
import { starButtons } from "./stars.js";
import { change, tuning, watch, withdraw } from "./tuning.js";

/** @returns {HTMLElement} */
export function scoresSection() {
  return part(
    h("div", { class: "section" }),
    () => tuning.overview?.scores ?? [],
    (scores) => [
      h("h3", null, "Scores"),
      scores.length === 0 && h("p", { class: "dim" }, "None yet for this goal."),
      h("ol", { class: "ev-scores", "aria-label": "Scores" }, scores.map(row).reverse()),
    ],
  );
}

/**
 * @param {Score} score
 * @param {number} index
 */
function row({ run, stars, note, metrics, setup }, index) {
  const measured = Object.entries(metrics).map(([name, value]) => `${name}: ${short(value)}`);
  const gist = (tuning.overview?.metrics ?? []).filter((name) => name in metrics).slice(0, 3);
  const input = h("input", {
    class: "grow clip",
    value: note,
    maxlength: 2000,
    title: note,
    "aria-label": `Note on score ${index + 1}`,
    placeholder: gist.map((name) => `${name} ${short(metrics[name])}`).join(" · "),
    onchange: () => change("amend", { run, note: input.value }),
  });
  return h(
    "li",
    { class: "row" },
    h("span", { class: "num dim", title: [run, ...measured].join("\n") }, index + 1),
    starButtons(stars, (stars) => change("amend", { run, stars })),
    input,
    setup &&
      h(
        "button",
        { class: "quiet", title: "Play it again, with today's Methods", onclick: () => watch(setup) },
        "Watch",
      ),
    h("button", { class: "quiet", title: "Take this score back", onclick: () => withdraw(run) }, "Undo"),
  );
}
