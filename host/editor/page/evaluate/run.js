// The run in the live view: watch it, score it, and ask for the next.

import { h, short } from "../dom.js";
import { call } from "../link.js";
import { attempt } from "../shell/toast.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { starButtons } from "./stars.js";
import { change, refresh, tuning, withdraw, work } from "./tuning.js";

const SPEEDS = [1, 4, 16];
const FASTEST = 100;

/** What is known of the match in the live view. Its `id` comes with its first score. */
let run = { epoch: -1, id: "" };
/**
 * While the rest of the match is being hurried through: the speed to go back to, and any score that is waiting.
 * @type {{ speed: number, stars?: number } | null}
 */
let hurry = null;

const note = h("input", {
  class: "grow",
  maxlength: 2000,
  "aria-label": "Note",
  placeholder: "A note to keep with the score",
  onchange: () => score() && change("amend", { run: run.id, note: note.value }),
  // Enter also ends the composing of a Chinese word. Otherwise it frees the keys 1 to 5.
  onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && note.blur(),
});

function score() {
  return tuning.overview?.scores.find((score) => score.run === run.id);
}

/**
 * Scores the match in the live view. Its metrics are those of a whole match, so it is finished first.
 * @param {number} stars
 */
export async function rate(stars) {
  if (!state.view?.over) return finish(stars);
  const rated = run;
  if (score()) return void change("amend", { run: rated.id, stars });
  rated.id = (await change("rate", { epoch: rated.epoch, stars, note: note.value || null }))?.run ?? "";
}

/** @param {number} [stars] */
function finish(stars) {
  hurry = { speed: state.view?.speed ?? 1, ...hurry, stars };
  attempt(call("control", { paused: false, speed: FASTEST }));
}

/** Keeps up with the live view, also while the panel is hidden. */
export function followRun() {
  if (!state.view) return;
  const isNew = state.view.epoch !== run.epoch;
  if (isNew) [run, note.value] = [{ epoch: state.view.epoch, id: "" }, ""];
  if (!hurry || !(isNew || state.view.over)) return;
  const { speed, stars } = hurry;
  hurry = null;
  attempt(call("control", { speed }));
  if (stars && !isNew) rate(stars);
}

async function next() {
  await attempt(work("next"));
  await refresh();
}

/** @returns {HTMLElement} */
export function runSection() {
  return h(
    "div",
    { class: "section ev-run" },
    h("div", { class: "row" }, h("h3", null, "This run"), clock(), speeds()),
    metrics(),
    verdict(),
    note,
  );
}

function clock() {
  return part(
    h("div", { class: "row grow dim num" }),
    () => [Math.floor(state.view?.latest ?? 0), Math.round(state.view?.duration ?? 0), Number(state.view?.over)],
    ([time, duration, isOver]) => [
      h("progress", { class: "grow", "aria-label": "Match", max: duration || 1, value: isOver ? duration : time }),
      isOver ? `${duration} s, over` : `${time} of ${duration} s`,
    ],
  );
}

function speeds() {
  const play = (/** @type {number} */ speed) => {
    hurry = null;
    attempt(call("control", { paused: false, speed }));
  };
  return part(
    h("div", { class: "ev-speeds" }),
    () => ({ now: state.view?.speed, disabled: state.view?.over }),
    ({ now, disabled }) => [
      SPEEDS.map((speed) =>
        h("button", { class: "quiet", "aria-pressed": `${speed === now}`, onclick: () => play(speed) }, `${speed}×`),
      ),
      h("button", { class: "quiet", disabled, onclick: () => finish(hurry?.stars) }, "Finish"),
    ],
  );
}

/**
 * What the game says that a metric means.
 * @param {string} name
 * @returns {string | undefined}
 */
export function metricHelp(name) {
  return state.project?.games[state.project.minds[tuning.mind]?.game]?.metrics?.[name];
}

function metrics() {
  return part(
    h("dl", { class: "ev-metrics" }),
    () => (tuning.overview?.metrics ?? []).map((name) => [name, short(state.view?.metrics[name] ?? 0)]),
    (rows) =>
      rows.map(([name, value]) =>
        h("div", { title: metricHelp(name) }, h("dt", { class: "clip" }, name), h("dd", { class: "num" }, value)),
      ),
  );
}

function verdict() {
  return part(
    h("div", { class: "row" }),
    () => ({ stars: score()?.stars, waiting: hurry?.stars, hint: hint(), isChoosing: tuning.jobs.includes("next") }),
    ({ stars, waiting, hint, isChoosing }) => [
      starButtons(waiting ?? stars ?? 0, rate),
      h("span", { class: "dim" }, hint),
      stars && h("button", { class: "quiet", onclick: () => withdraw(run.id) }, "Undo"),
      h("span", { class: "grow" }),
      h("button", { class: stars && "primary", disabled: isChoosing, onclick: next }, "Next run"),
    ],
  );
}

function hint() {
  if (hurry?.stars) return state.view?.held ? "Waiting on a breakpoint" : "Finishing the match first…";
  if (score()) return "Scored";
  return state.view?.over ? "Press 1 to 5" : "1 to 5 finishes and scores it";
}
