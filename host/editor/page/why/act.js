// Expect, Act and Operate: how far the agent has come with its Plan.

/** @import { Watched } from "./parts.js" */

import { h } from "../dom.js";
import { breakDot } from "../intercept/breakpoints.js";
import { call } from "../link.js";
import { argumentsOf, editAgent, isLocked, valueAt } from "../shell/agent.js";
import { planColor } from "../shell/colors.js";
import { menu } from "../shell/controls.js";
import { attempt } from "../shell/toast.js";
import { pairs, spoken } from "../shell/words.js";
import { state } from "../state.js";
import { action, note, stage } from "./parts.js";
import { force } from "./plan.js";

/** @type {(nth: number, current: number) => string} */
const progress = (nth, current) => (nth < current ? "past" : nth === current ? "current" : "");

/** @param {Watched} watched */
export function expectSection({ plan, act: running, state: { "plan.step": current } }) {
  /** @type {{ act: string, review?: string }[]} */
  const steps = valueAt(`plan.plans.${plan}.expect`) ?? valueAt("plan.expect") ?? [];
  const isInOrder = current !== undefined;
  if (!isInOrder && !steps.length) return null;
  const items = steps.map(({ act, review }, place) => {
    const standing = isInOrder ? progress(place + 1, current) : act === running ? "current" : "";
    const go = () => editAgent("state", { fields: { "plan.step": place + 1, "plan.verdict": false } });
    return h(
      "li",
      { class: `step ${standing}`, "data-key": `${place} ${act}`, "aria-current": standing === "current" && "step" },
      breakDot("act", act),
      h(
        "button",
        { class: "go", title: isInOrder && `Go to step ${place + 1}`, disabled: !isInOrder || isLocked(), onclick: go },
        h("span", { class: "clip" }, act),
        h("span", { class: "dim clip" }, standing === "past" ? "passed" : `expects ${review ?? "success"}`),
      ),
    );
  });
  return stage(
    "Expect",
    note(plan ? isInOrder && steps.length > 0 && `step ${current} of ${steps.length}` : "nothing, without a plan"),
    h("ol", { class: "steps", style: `--color: ${planColor(plan ?? "")}` }, items),
  );
}

/** An Act's `waiting_for`, while that is no Operate. */
const HELD_UP = -1;

/**
 * @param {string} act
 * @param {Record<string, any>} own
 */
function holdUp(act, own) {
  const takesTurns = ["claims", "uses", "marks"].some((key) => valueAt(`acts.${act}.${key}`));
  if (takesTurns && !own["act.has_its_turn"]) return "waits for its turn";
  return !own["act.use"] && "waits for its query";
}

/** @param {Watched} watched */
export function actSection({ mind, plan, act, operates, state: own }) {
  const acts = state.project?.minds[mind]?.acts ?? [];
  /** @type {string[]} */
  const entries = (act && valueAt(`acts.${act}.operates`)) || [];
  const elapsed_s = Math.max(0, (state.view?.time ?? 0) - own["act.started_s"]);
  const remarks = [
    own["act.asked"] && own["act.asked"] !== act
      ? `in place of ${own["act.asked"]}`
      : !own["act.asked"] && spoken(own["act.reason"]),
    own["act.waiting_for"] === HELD_UP && holdUp(act, own),
    own["act.has_its_turn"] && (own["act.use"] ? `has its slot, to ${own["act.use"]}` : "has its turn"),
    valueAt(`acts.${act}.interruptible`) === false && "not interruptible",
  ];
  return stage(
    "Act",
    [
      note(act ? [h("b", null, act), ` for ${elapsed_s.toFixed(1)} s`, remarks.map((it) => it && ` · ${it}`)] : "none"),
      menu("Force an Act", [["", "Force…"], ...acts], "", (name) => force("force_act", name), { disabled: isLocked() }),
    ],
    h(
      "ol",
      { class: "chain", style: `--color: ${planColor(plan ?? "")}` },
      entries.map((name, place) => h("li", { class: `link ${progress(place + 1, own["act.step"])}` }, name)),
    ),
    h("div", { class: "operates" }, operates.map(operateRow)),
  );
}

/** @param {{ op: number, name: string }} operate */
function operateRow({ op, name }) {
  return h(
    "div",
    { class: "row", "data-key": op },
    breakDot("operate", name),
    note(h("b", null, name), ` ${pairs(argumentsOf(op))}`),
    action("Cancel", `Cancel Operate ${op}`, () => attempt(call("edit", { edit: { cancel: { op } } }))),
  );
}
