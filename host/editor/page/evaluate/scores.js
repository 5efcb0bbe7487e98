// All that has been said for the goal, newest first. Each answer can be taken back, and a score changed.

/** @import { Judgement } from "./tuning.js" */

import { h, short } from "../dom.js";
import { unlessLaunched } from "../shell/transport.js";
import { clock } from "../shell/words.js";
import { part } from "./part.js";
import { starButtons } from "./stars.js";
import { change, tuning, undoButton, watch } from "./tuning.js";

/** @returns {HTMLElement} */
export function scoresSection() {
  return part(
    h("div", { class: "section" }),
    () => tuning.overview?.judgements ?? [],
    (all) => [
      h("h3", null, "Scores"),
      all.length === 0 && h("p", { class: "dim" }, "None yet for this goal."),
      h("ol", { class: "ev-scores", "aria-label": "Scores" }, all.map(row).reverse()),
    ],
  );
}

/**
 * @param {Judgement} judgement
 * @param {number} index
 */
function row(judgement, index) {
  const { key, run, stars, note = "", metrics = {}, setup } = judgement;
  const measured = Object.entries(metrics).map(([name, value]) => `${name}: ${short(value)}`);
  const input = h("input", {
    class: "grow clip",
    value: note,
    maxlength: 2000,
    title: note,
    "aria-label": `Note on score ${index + 1}`,
    placeholder: gist(judgement),
    onchange: () => change("amend", { key, note: input.value }),
  });
  const again = { class: "quiet", title: "Play it again, with today's Methods", onclick: () => setup && watch(setup) };
  return h(
    "li",
    { class: "row" },
    h("span", { class: "num dim", title: [run, ...measured].join("\n") }, index + 1),
    stars
      ? [starButtons(stars, (stars) => change("amend", { key, stars })), input]
      : h("span", { class: "grow clip", title: gist(judgement) }, gist(judgement)),
    setup && h("button", { ...again, ...unlessLaunched() }, "Watch"),
    undoButton(key),
  );
}

/** @param {string | undefined} run By its score's number in the list, if it has one. */
function runName(run) {
  const number = 1 + (tuning.overview?.judgements.findIndex(({ key }) => key === run) ?? -1);
  return number ? `run ${number}` : run;
}

/** @param {Judgement} judgement */
function gist({ kind, metrics = {}, from_s = 0, to_s = 0, metric, way, than, better, worse, tie }) {
  if (kind === "wish") return `${way} ${metric} than ${typeof than === "number" ? short(than) : "at the start"}`;
  if (kind === "preference")
    return `${runName(better?.run)} is ${tie ? "as good as" : "better than"} ${runName(worse?.run)}`;
  const plans = Object.keys(metrics).flatMap((name) => (name.startsWith("plan:") ? name.slice("plan:".length) : []));
  if (kind === "stretch") return `${clock(from_s)} to ${clock(to_s)}: ${plans.join(", ")}`;
  const named = (tuning.overview?.metrics ?? []).filter((name) => name in metrics).slice(0, 3);
  return named.map((name) => `${name} ${short(metrics[name])}`).join(" · ");
}
