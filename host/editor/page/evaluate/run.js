// The run that is being judged: the one in the live view, or one of the last few.

import { h, short } from "../dom.js";
import { call } from "../link.js";
import { menu } from "../shell/controls.js";
import { attempt } from "../shell/toast.js";
import { control, unlessLaunched } from "../shell/transport.js";
import { clock } from "../shell/words.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { starButtons } from "./stars.js";
import { change, refresh, tuning, undoButton, withdraw, work } from "./tuning.js";

const SPEEDS = [1, 4, 16];

/** The number of a run that the panel stays on, though others follow it. */
let held = /** @type {number | undefined} */ (undefined);
/** The run that the note is about, and the note that was kept for it when that was last looked at. */
let noted = { run: /** @type {number | undefined} */ (undefined), kept: "" };

const note = h("input", {
  class: "grow",
  maxlength: 2000,
  "aria-label": "Note",
  placeholder: "A note to keep with the score",
  oninput: () => (held = shownRun()?.number),
  onchange: () => score() && change("amend", { key: score()?.key, note: note.value }),
  // Enter also ends the composing of a Chinese word. Otherwise it frees the keys 1 to 5.
  onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && !event.isComposing && note.blur(),
});

const shownRun = () => state.view?.runs.find(({ number }) => number === held) ?? state.view?.runs[0];
const runId = () => shownRun()?.ids[tuning.mind] ?? "";
const judgement = (/** @type {string | null | undefined} */ key) =>
  tuning.overview?.judgements.find((it) => it.key === key);
const waiting = () => shownRun()?.waiting.filter((it) => it.mind === tuning.mind && it.goal === tuning.goal) ?? [];
const score = () => judgement(waiting().find((it) => it.interim)?.interim ?? runId());

/** @param {object} said */
function judge(said) {
  return change("judge", { run: shownRun()?.number ?? 0, said });
}

/** @param {number} stars */
export async function rate(stars) {
  if (await judge({ score: { stars, note: note.value || null } })) held = undefined;
}

/** Keeps the note with its run, also while the panel is hidden. */
export function followRun() {
  const now = { run: shownRun()?.number, kept: score()?.note ?? "" };
  if (now.run !== noted.run || (now.kept && now.kept !== noted.kept && document.activeElement !== note)) {
    note.value = now.kept;
  }
  noted = now;
}

async function next() {
  if (await attempt(work("next"))) held = undefined;
  await refresh();
}

/** @returns {HTMLElement} */
export function runSection() {
  return h(
    "div",
    { class: "section ev-run" },
    h("div", { class: "row" }, chooser(), progress(), speeds()),
    metrics(),
    verdict(),
    remark(),
    rivalry(),
    note,
  );
}

function chooser() {
  const pick = () => {
    const runs = state.view?.runs ?? [];
    /** @type {[string, string][]} */
    const names = runs.map(({ number, to_s }, nth) => {
      const first = to_s === null || state.view?.setup ? "This run" : "The last run";
      return [String(number), [first, "The run before"][nth] ?? `${nth} runs before`];
    });
    return { names, shown: String(shownRun()?.number) };
  };
  /** @param {string} number */
  const choose = (number) => (held = Number(number) === state.view?.runs[0].number ? undefined : Number(number));
  return part(h("span"), pick, ({ names, shown }) => menu("Run", names, shown, choose));
}

function progress() {
  const pick = () => {
    const [{ from_s = 0, to_s = null } = {}, { latest = 0, duration = null } = {}] = [
      shownRun(),
      state.view ?? undefined,
    ];
    return {
      time: Math.floor((to_s ?? latest) - from_s),
      whole: duration && Math.round(duration),
      isOver: to_s !== null,
    };
  };
  return part(h("div", { class: "row grow dim num" }), pick, ({ time, whole, isOver }) => {
    if (isOver || !whole) return `${clock(time).slice(0, -2)}${isOver ? ", over" : " so far"}`;
    return [h("progress", { class: "grow", "aria-label": "Run", max: whole, value: time }), `${time} of ${whole} s`];
  });
}

function speeds() {
  return part(
    h("div", { class: "ev-speeds" }),
    () => ({
      now: state.view?.setup && !state.view.hurries && state.view.speed,
      disabled: state.view?.over,
      barred: unlessLaunched(),
    }),
    ({ now, disabled, barred }) => [
      SPEEDS.map((speed) => {
        const onclick = () => control({ paused: false, speed });
        return h("button", { class: "quiet", "aria-pressed": `${speed === now}`, onclick, ...barred }, `${speed}×`);
      }),
      h("button", { class: "quiet", disabled, onclick: () => attempt(call("finish")), ...barred }, "Finish"),
    ],
  );
}

/** @returns {Record<string, string>} What the game says that each of its metrics means. */
export function gameMetrics() {
  return state.project?.games[state.project.minds[tuning.mind]?.game]?.metrics ?? {};
}

function metrics() {
  const wishFor = (/** @type {string} */ name) => judgement(`${name} in ${runId()}`);
  /** @param {string} name */
  const wayOf = (name) => {
    const { wish } = waiting().find(({ said }) => said.wish?.metric === name)?.said ?? {};
    return wish ? (wish.is_for_more ? "more" : "less") : wishFor(name)?.way;
  };
  const wishButton = (/** @type {string} */ name, /** @type {string} */ way, /** @type {string=} */ wished) => {
    const onclick = () => {
      const kept = wishFor(name);
      return kept?.way === way ? withdraw(kept.key) : judge({ wish: { metric: name, is_for_more: way === "more" } });
    };
    const label = `${way === "more" ? "More" : "Less"} ${name}`;
    const attributes = { class: "quiet", "aria-label": label, title: `${label} than this`, onclick };
    return h("button", { ...attributes, "aria-pressed": `${wished === way}` }, way === "more" ? "+" : "−");
  };
  // The numbers change on every frame, and a button that was made anew in mid-click would lose the click.
  const amounts = new Map();
  const amount = (/** @type {string} */ name) => {
    const read = () => {
      const value = (shownRun()?.to_s === null ? state.view : shownRun())?.metrics?.[name];
      return value === undefined ? "–" : short(value);
    };
    if (!amounts.has(name)) amounts.set(name, part(h("dd", { class: "num" }), read, String));
    return amounts.get(name);
  };
  return part(
    h("dl", { class: "ev-metrics" }),
    () => (tuning.overview?.metrics ?? []).map((name) => ({ name, wished: wayOf(name) })),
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
    () => ({
      stars: score()?.stars ?? waiting().find((it) => it.said.score && !it.interim)?.said.score.stars,
      key: score()?.key,
      isChoosing: tuning.jobs.includes("next"),
      barred: unlessLaunched(),
    }),
    ({ stars, key, isChoosing, barred }) => [
      starButtons(stars ?? 0, rate),
      h("span", { class: "dim" }, stars ? "Scored" : "Press 1 to 5"),
      key && undoButton(key),
      h("span", { class: "grow" }),
      h("button", { class: stars && "primary", disabled: isChoosing, onclick: next, ...barred }, "Next run"),
    ],
  );
}

function remark() {
  const pick = () => {
    const run = shownRun();
    if (waiting().length && run?.mind) return "That counts for what you have seen, and for the whole run once it ends.";
    if (run && !run.mind) return "Your game has begun no run, so a score is of the play so far, with no metrics.";
    return run?.has_weights === false && "Its weights were changed as it went, so a score tells only of its metrics.";
  };
  return part(h("p", { class: "dim ev-advice" }), pick, (words) => words);
}

/** A or B: this run against the last that was judged. */
function rivalry() {
  const pick = () => {
    const [id, all] = [runId(), tuning.overview?.judgements ?? []];
    const given = all.findLast((it) => it.better?.run === id || it.worse?.run === id);
    const runs = all.flatMap((it) => (it.kind === "score" ? [it.run] : [it.worse?.run, it.better?.run]));
    const judged = [...new Set(runs)].findLast((run) => run && run !== id);
    const rival = given && (given.better?.run === id ? given.worse : given.better)?.run;
    const before = state.view?.runs.find((it) => it.number < (shownRun()?.number ?? 0) && it.metrics)?.ids[tuning.mind];
    const { prefer } = waiting().find(({ said }) => said.prefer)?.said ?? {};
    const [tie, isBetter] = prefer ? [prefer.tie, prefer.is_better] : [given?.tie, given?.better?.run === id];
    return {
      other: rival ?? before ?? judged,
      answer: (prefer ?? given) && (tie ? "As good" : isBetter ? "Better" : "Worse"),
    };
  };
  return part(h("div", { class: "row ev-pills", role: "group", "aria-label": "A or B" }), pick, ({ other, answer }) => {
    const button = (/** @type {string} */ text) => {
      const onclick = () => judge({ prefer: { other, is_better: text !== "Worse", tie: text === "As good" } });
      return h("button", { "aria-pressed": `${answer === text}`, onclick }, text);
    };
    return other && [h("span", { class: "dim" }, "Against the run before"), ["Worse", "As good", "Better"].map(button)];
  });
}
