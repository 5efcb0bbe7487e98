// Plan: every candidate, what its score is made of, and why it did not win.

/** @import { Watched } from "./parts.js" */
/** @import { Candidate } from "./verdict.js" */

import { h, short } from "../dom.js";
import { exact } from "../ids.js";
import { editAgent, isLocked, keysAt, marked, valueAt } from "../shell/agent.js";
import { planColor } from "../shell/colors.js";
import { menu } from "../shell/controls.js";
import { toast } from "../shell/toast.js";
import { clock, entityName, pairs, spoken } from "../shell/words.js";
import { state } from "../state.js";
import { action, meter, note, stage } from "./parts.js";
import { varsGrid } from "./vars.js";
import { sharesOf, whyNot } from "./verdict.js";

/** The row whose working is shown: by its key, or none, or the usual one. */
let opened = /** @type {string | null | undefined} */ (undefined);

/** The row that is open by default. It does not change under the pointer, which would move the others. */
let usual = /** @type {string | undefined} */ (undefined);

/** @param {Watched} watched */
export function planSection(watched) {
  const { plan, mind, alive } = watched;
  // The dead do not think, so their last working is of no use.
  const candidates = alive ? watched.candidates : [];
  const plans = state.project?.minds[mind]?.plans ?? [];
  const forcible = plans.length ? plans : keysAt("plan.acts");
  // A planner weighs either its plans or, when its rules settle the plan, its targets.
  const weighsPlans = candidates.some((/** @type {Candidate} */ { name }) => plans.includes(name));
  /** @type {Candidate | undefined} */
  const held = candidates.findLast(
    (/** @type {Candidate} */ { name, target, unmet }) =>
      (target ?? null) === watched.target && !unmet && (!weighsPlans || name === plan),
  );
  const keyOf = (/** @type {Candidate} */ { name, target }) => (weighsPlans || !target ? name : entityName(target));
  const full = Math.max(1, ...candidates.map((/** @type {Candidate} */ it) => it.weight ?? it.score));
  const groups = [...Map.groupBy(candidates, keyOf)].sort(([a], [b]) => a.localeCompare(b));
  if (!usual || !document.querySelector("#why:hover")) usual = held && keyOf(held);
  const reason = watched.state["plan.reason"];
  const since = reason && `: ${spoken(reason)}, since ${clock(watched.state["plan.started_s"] ?? 0)}`;
  return stage(
    "Plan",
    [
      note(plan ?? "none", plan && since),
      watched.state["plan.forced"] && forcedMark(() => editAgent("state", { fields: { "plan.forced": false } })),
      forcible.length > 0 &&
        menu("Force a plan", [["", "Force…"], ...forcible], "", (name) => force("force_plan", name), {
          disabled: isLocked(),
        }),
    ],
    alive && watched.because && h("p", { class: "because num" }, `Because ${watched.because}.`),
    varsGrid(watched),
    !weighsPlans && groups.length > 0 && h("p", { class: "caption dim" }, "Targets"),
    groups.map(([key, group]) => candidateRows(key, group, { held, watched, full, weighsPlans })),
  );
}

/** @param {() => void} release */
export function forcedMark(release) {
  return [h("span", { class: "chip warn" }, "forced"), action("Release", "Let the planner choose again", release)];
}

/**
 * @param {"force_plan" | "force_act"} kind
 * @param {string} name
 * @param {number | null} [target] By default, the best that the plan has, or else the one that is held.
 */
export async function force(kind, name, target) {
  const { candidates = [], target: held = null } = state.view?.watched ?? {};
  /** @type {Candidate[]} */
  const own = kind === "force_plan" ? candidates.filter((/** @type {Candidate} */ it) => it.name === name) : [];
  const [best] = own.sort((a, b) => b.score - a.score);
  const aim = target !== undefined ? target : best && !best.unmet ? (best.target ?? null) : held;
  const isDone = (await editAgent(kind, { name, target: aim })) !== undefined;
  if (isDone && state.view?.paused) toast(`${name} will start on the next step.`);
}

/**
 * One plan: a line for its best use and, when opened, the working and its other targets.
 * @param {string} key
 * @param {Candidate[]} group
 * @param {{ held: Candidate | undefined, watched: Watched, full: number, weighsPlans: boolean }} among
 */
function candidateRows(key, group, { held, watched, full, weighsPlans }) {
  const ranked = group.toSorted((a, b) => b.score - a.score);
  const isHeld = !!held && group.includes(held);
  const shown = isHeld ? held : ranked[0];
  const others = [
    ...new Map(ranked.filter((it) => it.target && it.target !== shown.target).map((it) => [it.target, it])).values(),
  ];
  const isOpen = key === (opened === undefined ? usual : opened);
  const color = planColor(weighsPlans ? shown.name : (watched.plan ?? ""));
  const shares = sharesOf(shown).filter(({ working }) => !working.gate);
  const slices = shares.map(({ name, amount }) => ({ size: amount, color, title: `${name} ${amount.toFixed(2)}` }));
  const { name, score, target, weight, consider, unmet, ...rest } = shown;
  const rival =
    isHeld &&
    others[0]?.score > score &&
    `Chosen. ${entityName(others[0].target ?? 0)} is ${whyNot(others[0], held, watched)}`;
  const line = h(
    "button",
    {
      class: `line num ${unmet ? "faint" : ""}`,
      "aria-expanded": String(isOpen),
      "data-target": target,
      onclick: () => (opened = line.ariaExpanded === "true" ? null : key),
      onpointerenter: () => (marked.pointed = exact(line.dataset.target ?? "") || undefined),
    },
    h("span", { class: "name clip" }, h("i", { class: "swatch", style: `color: ${color}` }), key),
    h("span", { class: "dim clip" }, weighsPlans ? target && `→ ${entityName(target)}` : pairs(rest)),
    meter(slices.length ? slices : [{ size: score, color }], full),
    h("span", { class: "end" }, unmet ? "–" : score.toFixed(2)),
    !isHeld &&
      h("span", { class: "verdict dim clip", title: whyNot(shown, held, watched) }, whyNot(shown, held, watched)),
    isHeld &&
      h("span", { class: "verdict clip", title: rival }, rival || (watched.state["plan.forced"] ? "Forced" : "Chosen")),
  );
  return h(
    "div",
    { class: `candidate ${isHeld ? "held" : ""}`, "data-key": key, style: `--color: ${color}` },
    line,
    isOpen &&
      weighsPlans &&
      h(
        "div",
        { class: "detail" },
        consider && working(shown, color),
        h(
          "div",
          { class: "row" },
          note(
            weight !== undefined && `weight ${short(weight)}`,
            others.map((it) => ` · ${entityName(it.target ?? 0)}: ${it.score.toFixed(2)}`),
          ),
          !isHeld && action("Force", `Take up ${name} now`, () => force("force_plan", name)),
        ),
      ),
  );
}

/**
 * @param {Candidate} candidate
 * @param {string} color
 */
function working(candidate, color) {
  return sharesOf(candidate).map(({ name, working: { input, value, gate }, amount }) => {
    const source = valueAt(`plan.plans.${candidate.name}.consider.${name}.input`);
    return h(
      "div",
      { class: "share num", "data-key": name },
      h("span", { class: "clip" }, name),
      h(
        "span",
        { class: "dim clip", title: source },
        typeof input === "number" ? `${source} ${short(input)}` : "hoped for",
      ),
      meter([{ size: value, color: gate ? "var(--dim)" : color, title: `${short(value)} after its curve` }], 1),
      h(
        "span",
        { class: "end", title: gate ? "A gate multiplies the score" : "Its share of the score" },
        `${gate ? "×" : "+"}${amount.toFixed(2)}`,
      ),
    );
  });
}
