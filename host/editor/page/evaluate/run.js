// The run that is being judged: a sample game's match in the live view, or the last run that a real game has ended.

import { h, short } from "../dom.js";
import { call } from "../link.js";
import { attempt, toast } from "../shell/toast.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { starButtons } from "./stars.js";
import { change, refresh, tuning, withdraw, work } from "./tuning.js";

const SPEEDS = [1, 4, 16];
const FASTEST = 100;

/** What is known of the match in the live view. Its `id` comes when it is first judged. */
let match = { epoch: -1, id: "" };
/**
 * While the rest of the match is being hurried through: the speed to go back to, and the answers that are waiting.
 * @type {{ speed: number, stars?: number, waiting: (() => Promise<void>)[] } | null}
 */
let hurry = null;
/** The run that the note was typed for. */
let noted = "";

const note = h("input", {
  class: "grow",
  maxlength: 2000,
  "aria-label": "Note",
  placeholder: "A note to keep with the score",
  onchange: () => score() && change("amend", { key: runId(), note: note.value }),
  // Enter also ends the composing of a Chinese word. Otherwise it frees the keys 1 to 5.
  onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && note.blur(),
});

const isSample = () => Boolean(state.view?.setup);
const liveRun = () => tuning.overview?.live_runs[0];
const runId = () => (isSample() ? match.id : (liveRun()?.run ?? ""));
const judgement = (/** @type {string} */ key) => tuning.overview?.judgements.find((it) => it.key === key);
const score = () => judgement(runId());

/** @returns {{ run: string } | { epoch: number }} How a call names the run. */
export function whichRun() {
  return runId() ? { run: runId() } : { epoch: match.epoch };
}

/**
 * Says something of the whole run. Its metrics are those of a whole match, so a sample's is finished first.
 * @param {string} name
 * @param {object} args
 */
async function judge(name, args) {
  if (isSample() && !state.view?.over) return void finish().waiting.push(() => judge(name, args));
  const judged = match;
  if (isSample() || runId()) judged.id = (await change(name, { of: whichRun(), ...args }))?.run ?? judged.id;
}

/** @param {number} stars */
export function rate(stars) {
  if (isSample() && !state.view?.over) finish().stars = stars;
  judge("remark", { remark: { score: stars, note: note.value || null } });
}

function finish() {
  attempt(call("control", { paused: false, speed: FASTEST }));
  return (hurry ??= { speed: state.view?.speed ?? 1, waiting: [] });
}

/** Keeps up with the live view, also while the panel is hidden. */
export async function followRun() {
  if (!state.view) return;
  const isNew = state.view.epoch !== match.epoch;
  if (isNew) match = { epoch: state.view.epoch, id: "" };
  const now = isSample() ? String(match.epoch) : runId();
  if (noted !== now) [noted, note.value] = [now, ""];
  if (!hurry || !(isNew || state.view.over)) return;
  const { speed, waiting } = hurry;
  hurry = null;
  attempt(call("control", { speed }));
  if (isNew && waiting.length) toast("Another match began before that one was over, so it was not scored.", "warning");
  for (const answer of isNew ? [] : waiting) await answer();
}

async function next() {
  await attempt(work("next"));
  await refresh();
}

/** @returns {HTMLElement} */
export function runSection() {
  const title = part(h("h3"), isSample, (isSample) => (isSample ? "This run" : "The last run"));
  const none = "None yet. Your game begins and ends runs for a goal, with begin_run and end_run.";
  const section = h(
    "div",
    { class: "section ev-run" },
    h("div", { class: "row" }, title, h("div", { class: "row grow ev-sample" }, clock(), speeds())),
    h("p", { class: "dim ev-no-run" }, none),
    metrics(),
    verdict(),
    rivalry(),
    note,
  );
  const mark = () => void section.classList.toggle("none", !isSample() && !runId());
  part(h("i"), () => [isSample(), runId()], mark);
  return section;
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
      h("button", { class: "quiet", disabled, onclick: finish }, "Finish"),
    ],
  );
}

/** @returns {Record<string, string>} What the game says that each of its metrics means. */
export function gameMetrics() {
  return state.project?.games[state.project.minds[tuning.mind]?.game]?.metrics ?? {};
}

function metrics() {
  const wishFor = (/** @type {string} */ name) => judgement(`${name} in ${runId()}`);
  const wishButton = (/** @type {string} */ name, /** @type {string} */ way, /** @type {string=} */ wished) => {
    const onclick = () => {
      const held = wishFor(name);
      return held?.way === way ? withdraw(held.key) : judge("remark", { remark: { [way]: [name] } });
    };
    const label = `${way === "more" ? "More" : "Less"} ${name}`;
    const attributes = { class: "quiet", "aria-label": label, title: `${label} than this`, onclick };
    return h("button", { ...attributes, "aria-pressed": `${wished === way}` }, way === "more" ? "+" : "−");
  };
  // The numbers change on every frame, and a button that was made anew in mid-click would lose the click.
  const amounts = new Map();
  const amount = (/** @type {string} */ name) => {
    const read = () => short((isSample() ? state.view : liveRun())?.metrics[name] ?? 0);
    if (!amounts.has(name)) amounts.set(name, part(h("dd", { class: "num" }), read, String));
    return amounts.get(name);
  };
  return part(
    h("dl", { class: "ev-metrics" }),
    () => (tuning.overview?.metrics ?? []).map((name) => ({ name, wished: wishFor(name)?.way })),
    (rows) =>
      rows.map(({ name, wished }) =>
        h(
          "div",
          null,
          h("dt", { class: "clip grow", title: gameMetrics()[name] }, name),
          amount(name),
          h("dd", { class: "ev-wish" }, wishButton(name, "less", wished), wishButton(name, "more", wished)),
        ),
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
      stars && h("button", { class: "quiet", onclick: () => withdraw(runId()) }, "Undo"),
      h("span", { class: "grow" }),
      h("button", { class: `ev-sample ${stars ? "primary" : ""}`, disabled: isChoosing, onclick: next }, "Next run"),
    ],
  );
}

function hint() {
  if (hurry?.waiting.length) return state.view?.held ? "Waiting on a breakpoint" : "Finishing the match first…";
  if (score()) return "Scored";
  return state.view?.over || !isSample() ? "Press 1 to 5" : "1 to 5 finishes and scores it";
}

/** A or B: this run against the one before it. */
function rivalry() {
  const pick = () => {
    const [id, all] = [runId(), tuning.overview?.judgements ?? []];
    const given = all.findLast((it) => it.better?.run === id || it.worse?.run === id);
    const runs = all.flatMap((it) => (it.kind === "score" ? [it.run] : [it.worse?.run, it.better?.run]));
    const judged = [...new Set(runs)].findLast((run) => run && run !== id);
    const rival = given && (given.better?.run === id ? given.worse : given.better)?.run;
    const other = rival ?? (isSample() ? judged : tuning.overview?.live_runs[1]?.run);
    return { other, answer: given && (given.tie ? "As good" : given.better?.run === id ? "Better" : "Worse") };
  };
  return part(h("div", { class: "row ev-pills", role: "group", "aria-label": "A or B" }), pick, ({ other, answer }) => {
    const button = (/** @type {string} */ text) => {
      const onclick = () => judge("prefer", { other, is_better: text !== "Worse", tie: text === "As good" });
      return h("button", { "aria-pressed": `${answer === text}`, onclick }, text);
    };
    return other && [h("span", { class: "dim" }, "Against the run before"), ["Worse", "As good", "Better"].map(button)];
  });
}
