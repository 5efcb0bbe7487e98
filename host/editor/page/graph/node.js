// The selected node: why it stands as it does, its values, and what can be done to it.

/** @import { Child } from "../dom.js" */
/** @import { Branch, Outline } from "./outline.js" */
/** @import { Row } from "./tree.js" */

import { h } from "../dom.js";
import { call } from "../link.js";
import { contents, startOpen } from "../methods/rows.js";
import { spotAt } from "../methods/spot.js";
import { store } from "../methods/store.js";
import { attempt } from "../shell/toast.js";
import { clock, entityName } from "../shell/words.js";
import { showSource } from "../source/panel.js";
import { state } from "../state.js";
import { action } from "../why/parts.js";
import { force } from "../why/plan.js";
import { judgementsOf, reasonFor } from "./reasons.js";

/** Whether the store has the watched agent's mind yet. */
export const hasForm = () => Boolean(store.form) && store.form.mind === state.view?.watched?.mind;

/**
 * For the watched agent alone, and never saved.
 * @param {string | null} name Null goes back to the mind's own.
 */
export function setRoot(name) {
  return attempt(call("edit", { edit: { set: { of: state.view?.watched?.agent, values: { "plan.root": name } } } }));
}

export function isRerooted() {
  return hasForm() && spotAt(["plan", "root"]).node?.layer === "override" && !("plan.root" in store.form.unsaved);
}

/**
 * @param {Branch} branch
 * @param {Outline} outline
 * @returns {Child}
 */
export function nodeTools({ name }, { plan }) {
  const { file, line } = (hasForm() && spotAt(["plan", "nodes", name]).node) || {};
  const source = { class: "action", "data-key": `${file}:${line}`, title: `${file}:${line}` };
  return [
    action("Run now", `Redirect this agent to ${name}`, () => force("force_plan", name, null)),
    name !== plan.root && action("Set as root", `Make ${name} this agent's root`, () => setRoot(name)),
    file && h("button", { ...source, onclick: () => showSource(file, line ?? 1) }, "Source"),
  ];
}

/**
 * @param {Row} row
 * @param {Outline} outline
 * @returns {Child}
 */
export function nodeForm(row, outline) {
  const spot = hasForm() ? spotAt(["plan", "nodes", row.branch.name]) : undefined;
  for (const key of ["when", "enter_when", "args", "transitions"]) startOpen(`plan.nodes.${row.branch.name}.${key}`);
  return h(
    "div",
    { "data-key": row.branch.name },
    h("p", { class: "account" }, account(row, outline)),
    spot?.node && contents(spot, []),
  );
}

/**
 * @param {Row} row
 * @param {Outline} outline
 * @returns {string}
 */
function account({ branch, judgement }, outline) {
  const { name, frame, event } = branch;
  const { watched, time = 0 } = state.view ?? {};
  if (frame) {
    const aim = frame.target === false ? "" : `, about ${entityName(frame.target)}`;
    return frame.started_s < 0 ? "Waiting for its lock." : `Running since ${clock(frame.started_s)}${aim}.`;
  }
  if (judgement?.unmet === "no_child" && watched) {
    const judgements = judgementsOf(watched);
    const causes = branch.links.flatMap((it) => (!it.stimulus && judgements.get(it.name)) || []);
    const listed = causes.map((it) => `${it.name} (${reasonFor(it, outline.plan).brief})`);
    return `Nothing under it can run${listed.length ? `: ${listed.join(", ")}` : ""}.`;
  }
  if (judgement) return reasonFor(judgement, outline.plan).full;
  const last = state.endings.findLast((it) => it.name === name && it.agent === watched?.agent && it.t <= time);
  const ended = last ? ` It last ended at ${clock(last.t)}: ${last.outcome}.` : "";
  return (event ? `It is here only for a moment after ${event}.` : "Not running.") + ended;
}
