// The decisions that would differ under the Methods as they are now, in this run and in the stored ones.

/** @import { Problem } from "../link.js" */

import { fill, h, short } from "../dom.js";
import { describe } from "../link.js";
import { idle } from "../methods/store.js";
import { watch } from "../shell/agent.js";
import { attempt } from "../shell/toast.js";
import { scrub } from "../shell/transport.js";
import { clock, counted, entityName } from "../shell/words.js";
import { errand } from "./errand.js";
import { bothSides } from "./fork.js";

/**
 * The library's types of these names.
 * @typedef {object} Group
 * @property {string} mind
 * @property {string} differs_in
 * @property {string} was
 * @property {string} now
 * @property {number} decisions
 * @property {string[]} runs
 * @property {Record<string, any>} moment
 *
 * @typedef {object} Impact
 * @property {number} decisions
 * @property {number} differing
 * @property {Group[]} groups
 * @property {{ run: string, frames_dropped: number }[]} runs
 * @property {{ run: string, cause: string }[]} unreplayed
 * @property {Problem[]} errors
 */

/** The id of the run that is on the timeline. */
const TAPE = "";

const dialog = h("dialog", { id: "what-if", "aria-label": "What if" });
document.body.append(dialog);

export async function askWhatIf() {
  await idle();
  if (dialog.open) return;
  const bar = h("progress", { class: "grow", "aria-label": "Replaying", max: 1, value: 0 });
  const report = newReport();
  const { answer, stop } = errand("what_if", {}, (share, impact) => {
    bar.value = share;
    if (impact) report.show(impact, "So far, ");
  });
  const waiting = h("div", { class: "row" }, bar, h("button", { onclick: stop }, "Stop"));
  const close = h("button", { onclick: () => dialog.close() }, "Close");
  fill(dialog, h("div", { class: "row" }, h("h3", { class: "grow" }, "What if"), close), waiting, report.parts);
  dialog.onclose = stop;
  dialog.showModal();

  const answered = await attempt(answer);
  if (answered) report.show(answered.impact, answered.was_stopped ? "Stopped before the end. So far, " : "");
  else if (waiting.isConnected) dialog.close();
  waiting.remove();
}

/** It is shown again as more runs come in, and keeps the group that the designer has picked. */
function newReport() {
  const summary = h("p", { role: "status" });
  const list = h("div", { class: "groups", role: "group", "aria-label": "Differences" });
  const detail = h("div", { class: "moment" });
  const lost = h("div", { class: "lost warn" });
  let picked = "";

  /** @param {Group} group */
  const keyOf = ({ runs, moment }) => `${runs[0]} ${moment.frame} ${moment.agent}`;
  /** @param {Group} group */
  function pick(group) {
    picked = keyOf(group);
    for (const row of list.querySelectorAll("button")) row.ariaPressed = String(row.value === picked);
    fill(detail, account(group));
  }
  /** @param {Group} group */
  const row = (group) =>
    h(
      "button",
      { value: keyOf(group), "aria-pressed": String(keyOf(group) === picked), onclick: () => pick(group) },
      h("span", { class: "num" }, group.decisions),
      h("span", null, contrast(group), h("span", { class: "dim" }, `, because ${group.moment.because}`)),
    );

  /**
   * @param {Impact} impact
   * @param {string} opening
   */
  function show(impact, opening) {
    const { groups } = impact;
    fill(summary, opening, total(impact), !opening && !groups.length && " Change a value, and ask again.");
    fill(list, groups.map(row));
    fill(lost, leftOut(impact));
    const [earliest] = groups.filter(({ runs }) => runs[0] === TAPE).sort((a, b) => a.moment.frame - b.moment.frame);
    if (!picked && groups.length) pick(earliest ?? groups[0]);
  }
  return { parts: [summary, list, detail, lost], show };
}

/** @param {Impact} impact */
function total({ decisions, differing, runs }) {
  const stored = runs.filter(({ run }) => run !== TAPE).length;
  const where = [stored < runs.length && "this run", stored && counted(stored, "stored run")].filter(Boolean);
  if (!where.length) return "nothing has been compared.";
  const share = differing ? ` (${short((100 * differing) / decisions)}%)` : "";
  return [
    h("strong", null, `${differing} of ${counted(decisions, "decision")} differ${share}`),
    `, in ${where.join(" and ")}.`,
  ];
}

/** @param {Group} group */
function contrast({ mind, differs_in, was, now }) {
  const is = differs_in === "operates" ? "is still" : "is now";
  const aim = differs_in === "target" && " on another target";
  return [`${mind}: was `, h("strong", null, was), `, ${is} `, h("strong", null, now), aim];
}

/** @param {string} run */
const runName = (run) => (run === TAPE ? "this run" : `the stored run ${run}`);

/** @param {Impact} impact */
function leftOut({ runs, unreplayed, errors }) {
  const cut = runs.filter(({ frames_dropped }) => frames_dropped);
  return [
    ...errors.map((error) => `A script fails now: ${describe(error)}`),
    ...unreplayed.map(({ run, cause }) => `Not compared: ${runName(run)}: ${cause}`),
    ...cut.map(({ run, frames_dropped }) => `The first ${frames_dropped} frames of ${runName(run)} were not kept.`),
  ].map((line) => h("p", null, line));
}

/** @param {Group} group */
function account({ runs: [run], moment }) {
  const { t, agent } = moment;
  async function goThere() {
    dialog.close();
    await watch(agent);
    // The last moment before it, so that playing on makes the new decision.
    scrub(t - 0.001);
  }
  const nameOf = run === TAPE ? entityName : (/** @type {number} */ id) => `entity ${id}`;
  const go = run === TAPE && h("button", { class: "primary", onclick: goThere }, "Go to just before it");
  const place = h("p", { class: "grow" }, `The first is at ${clock(t)} of ${runName(run)}, by ${nameOf(agent)}.`);
  return [h("div", { class: "row" }, place, go), bothSides(moment, nameOf)];
}
