// Scores a part of the run: the stretch that is marked on the timeline, or else the decision at the playhead.

import { h } from "../dom.js";
import { toast } from "../shell/toast.js";
import { clock } from "../shell/words.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { starButtons } from "./stars.js";
import { change } from "./tuning.js";

/** @param {number} score */
async function rate(score) {
  const { view, marked } = state;
  const agent = view?.watched?.agent;
  const part = marked ? { ...marked, agent } : { at_s: view?.time, agent };
  if (!(await change("judge_part", { part, stars: score }))) return;
  toast(`The ${marked ? "stretch" : "decision"} gets ${score} of 5.`);
  state.marked = null;
}

/** @returns {HTMLElement} */
export function momentSection() {
  const words = part(
    h("span", { class: "grow clip" }),
    () => ({ marked: state.marked, plan: state.view?.watched?.plan }),
    ({ marked, plan }) => {
      if (marked) return `The stretch from ${clock(marked.from_s)} to ${clock(marked.to_s)}`;
      return plan ? ["The decision for ", h("strong", null, plan)] : h("span", { class: "dim" }, "No Plan is held now");
    },
  );
  return h(
    "div",
    { class: "section ev-moment", role: "group", "aria-label": "Part of the run" },
    h("div", { class: "row" }, words, starButtons(0, rate)),
    h("p", { class: "dim" }, "Scrub to another decision, or Shift-drag on the timeline to score a stretch."),
  );
}
