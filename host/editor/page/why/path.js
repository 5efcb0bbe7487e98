// Plan, for a behaviour graph: the nodes that are running, and those that were passed over on the way.

/** @import { Frame } from "../graph/outline.js" */
/** @import { Watched } from "./parts.js" */

import { h } from "../dom.js";
import { currentPlan, framesOf } from "../graph/outline.js";
import { judgementsOf, reasonFor } from "../graph/reasons.js";
import { isLocked, lately } from "../shell/agent.js";
import { menu } from "../shell/controls.js";
import { clock, spoken } from "../shell/words.js";
import { note, stage } from "./parts.js";
import { force, forcedMark } from "./plan.js";

/**
 * One for each running leaf.
 * @param {Frame} frame
 * @returns {string[][]}
 */
function pathsFrom({ name, type, below }) {
  const own = type === "stimulus" ? [] : [name];
  return below.length ? below.flatMap(pathsFrom).map((rest) => [...own, ...rest]) : [own];
}

const LATEST_TRANSITIONS = 3;

/** @param {Record<string, any>} record */
function transitionRow({ t, name, from, to, ends, why, is_flapping }) {
  return h(
    "p",
    { class: `clip num ${is_flapping ? "bad" : "dim"}`, "data-key": `${t} ${name}` },
    `${clock(t)} ${from} › ${to ?? ends}, by `,
    h("b", null, name),
    ` (${spoken(why.reason)})${is_flapping ? ": it is flapping" : ""}`,
  );
}

/**
 * A redirect from outside leaves no origin.
 * @param {Watched} watched
 * @param {string} root
 */
function isForced({ lists }, root) {
  /** @type {{ node: string, key: string, value: unknown }[]} */
  const notes = lists.notes ?? [];
  const hasOrigin = (/** @type {string} */ node) =>
    notes.some((it) => it.node === node && it.key === "origin" && it.value);
  return notes.some(({ node, key }) => key === "fork_depth" && !hasOrigin(node) && node.split(".")[0] !== root);
}

/** @param {Watched} watched */
export function pathSection(watched) {
  const plan = currentPlan();
  const redirect = (/** @type {string} */ name) => force("force_plan", name, null);
  const judged = [...judgementsOf(watched).values()].filter(({ unmet }) => unmet !== "no_child");
  return stage(
    "Plan",
    [
      note(watched.plan ?? "none", watched.plan && `, since ${clock(watched.state["plan.started_s"] ?? 0)}`),
      isForced(watched, plan.root) && forcedMark(() => redirect(plan.root)),
      menu("Force a node", [["", "Force…"], ...Object.keys(plan.nodes ?? {})], "", redirect, { disabled: isLocked() }),
    ],
    framesOf(watched)
      .flatMap(pathsFrom)
      .map((path) => h("p", { class: "good" }, path.join(" › "))),
    lately(LATEST_TRANSITIONS, ({ event }) => event === "transition").map(transitionRow),
    judged.length > 0 && h("p", { class: "caption dim" }, "Passed over"),
    judged.map((judgement) => {
      const { sort, brief, full } = reasonFor(judgement, plan);
      return h(
        "div",
        { class: "passed row", "data-key": judgement.name, title: full },
        h("span", { class: "grow clip" }, judgement.name),
        h("span", { class: `clip num by-${sort}` }, brief),
      );
    }),
  );
}
