// The Evaluate tab: score runs, see what the scores do to the weights, and keep the result.

import { h } from "../dom.js";
import { describe } from "../link.js";
import { showTab } from "../shell/tabs.js";
import { currentMind, on, state } from "../state.js";
import { aimsSection } from "./aims.js";
import { comparisonSection } from "./comparison.js";
import { goalSection } from "./goal.js";
import { likesSection } from "./likes.js";
import { momentSection } from "./moment.js";
import { part, redraw } from "./part.js";
import { presetsSection } from "./presets.js";
import { followRun, rate, runSection } from "./run.js";
import { scoresSection } from "./scores.js";
import { choose, keepBestFresh, refresh, stopSearching, tuning } from "./tuning.js";
import { weightsSection } from "./weights.js";

/** @type {Record<string, string>} */
const DOING = {
  best: "Weighing the scores",
  next: "Choosing a run",
  missed: "Measuring the targets",
  compare: "Comparing",
  save: "Saving",
};

/** @returns {HTMLElement} */
export function evaluatePanel() {
  const panel = h(
    "div",
    { id: "evaluate" },
    goalSection(),
    warnings(),
    runSection(),
    momentSection(),
    likesSection(),
    weightsSection(),
    comparisonSection(),
    aimsSection(),
    presetsSection(),
    scoresSection(),
    progress(),
  );

  /** What the overview was read for. Coming back to the tab or the window reads it again, for others add scores too. */
  let read = "";
  addEventListener("focus", () => (read = ""));
  on("project", () => (read = ""));
  on("view", () => {
    const { epoch, settled } = state.view ?? {};
    const mind = currentMind();
    if (mind && mind !== tuning.mind) choose(mind);
    followRun();
    if (panel.hidden || !mind) return void (read = "");
    const wanted = JSON.stringify([tuning.mind, tuning.goal, epoch, settled]);
    if (read !== wanted) refresh();
    read = wanted;
    keepBestFresh();
    redraw();
  });
  addEventListener("keydown", scoreByKey);
  return panel;
}

/** @param {KeyboardEvent} event */
function scoreByKey(event) {
  const field = "textarea, select, dialog, [contenteditable], input:not([type=range], [type=checkbox], [type=radio])";
  const [target] = event.composedPath();
  const isTyping = target instanceof Element && target.closest(field);
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (!/^[1-5]$/.test(event.key) || isTyping || !isPlain) return;
  event.preventDefault();
  // A key that was hit by accident must be seen, so that it can be undone.
  showTab("evaluate");
  rate(Number(event.key));
}

function warnings() {
  return part(
    h("div", { class: "section warn ev-warnings" }),
    () => ({ problems: tuning.overview?.warnings ?? [], overridden: tuning.overview?.overridden ?? [] }),
    ({ problems, overridden }) => [
      problems.map((problem) => h("p", null, describe(problem))),
      overridden.length > 0 &&
        h(
          "p",
          { title: overridden.join("\n") },
          `Unsaved changes in Methods (${overridden.length}) hold in every run that you watch, but the search and the `,
          "comparison play the files. Save or revert them for a fair result.",
        ),
    ],
  );
}

function progress() {
  const bar = part(
    h("span", { class: "row grow dim num" }),
    () => ({ done: tuning.progress, played: tuning.background?.played }),
    ({ done, played }) => [
      h("progress", { class: "grow", "aria-label": "Search", max: done?.planned, value: done?.played }),
      done ? `${done.played} of ${done.planned} runs` : played !== undefined && `${played} runs`,
    ],
  );
  const stop = h("button", { class: "quiet", onclick: stopSearching }, "Stop");
  return part(
    h("div", { class: "row ev-progress" }),
    () => DOING[tuning.jobs[0]] ?? (tuning.background && "Trying weights; go on scoring"),
    (doing) => (doing ? [doing, bar, stop] : null),
  );
}
