// The watched monster's rows, live: which are on, what is waiting, what has just fired, and what holds the rest back.

/** @import { Rule } from "../state.js" */
/** @import { Watched } from "../why/parts.js" */

import { h, short } from "../dom.js";
import { valueAt } from "../shell/agent.js";
import { planColor } from "../shell/colors.js";
import { patch } from "../shell/patch.js";
import { offerTab } from "../shell/tabs.js";
import { clock, entityName } from "../shell/words.js";
import { on, state } from "../state.js";
import { action } from "../why/parts.js";
import { force } from "../why/plan.js";

/**
 * What the planner keeps of a unit. scripts/rules/state.lua describes it.
 * @typedef {{ unit: string, aged: number, failed_at: number, fired_at_s: number, waits_from_s: number, spread: number, stage: string | false, held: number | string | false }} UnitState
 */

/** For how long a unit that has fired stays lit. */
const GLOW_S = 1;

/** @returns {HTMLElement} */
export function rulesPanel() {
  const panel = h("div", { id: "rules", hidden: true });
  on("view", () => {
    const { watched, rules = [], time = 0 } = state.view ?? {};
    // The dead have no rows, and the tab would come and go with each life.
    if (watched?.alive !== false) offerTab("rules", rules.length > 0);
    if (!watched || panel.hidden) return;
    if (!watched.alive) return patch(panel, h("p", { class: "empty" }, "It is dead, so none of its rows is on."));
    const { active = [], resting = [] } = watched.lists;
    const states = new Map([...active, ...resting].map((it) => [it.unit, it]));
    const hated = watched.threats.map((/** @type {number[]} */ [id, amount]) => `${entityName(id)} ${short(amount)}`);
    patch(
      panel,
      h(
        "header",
        null,
        h("h2", { class: "clip" }, `${rules[0]?.name || `Monster ${rules[0]?.monster}`} · agent ${watched.agent}`),
        h(
          "p",
          { class: "dim clip num" },
          `${active.length} of ${rules.length} units on · hates ${hated.join(", ") || "nobody"}`,
        ),
      ),
      rules.map((rule) => {
        const own = states.get(rule.unit);
        return own && unitRow(rule, own, { watched, time, isOn: active.includes(own) });
      }),
    );
  });
  return panel;
}

/**
 * @param {Rule} rule
 * @param {UnitState} own
 * @param {{ watched: Watched, time: number, isOn: boolean }} now
 */
function unitRow(rule, own, now) {
  const { watched, time, isOn } = now;
  const glow = own.fired_at_s < 0 ? 0 : Math.max(0, 1 - (time - own.fired_at_s) / GLOW_S);
  const [standing, tone] = standingOf(rule, own, now);
  const aged = own.aged + (own.failed_at === watched.state["plan.thinks"] ? watched.dozed : 0);
  const priority = (valueAt(`plan.units.${rule.unit}.priority`) ?? rule.priority) + aged;
  const conditions = rule.conditions.map((words, place) =>
    h("li", { class: isOn && own.held === place + 1 ? "unmet bad" : "" }, words),
  );
  const actions = rule.actions.map((words, place) => {
    /** @param {{ unit: string, action: number }} it */
    const isIt = (it) => it.unit === rule.unit && it.action === place + 1;
    const timer = watched.lists.timers?.find(isIt);
    const main = { unit: watched.act && watched.state["act.unit"], action: watched.state["act.action"] };
    return h(
      "li",
      { class: [main, ...(watched.lists.beside ?? [])].some(isIt) ? "good" : "" },
      words,
      timer && h("span", { class: "chip warn num timer" }, `in ${Math.max(0, timer.due_s - time).toFixed(1)} s`),
    );
  });
  return h(
    "section",
    {
      class: `unit ${isOn ? "on" : "off"}`,
      "data-key": rule.unit,
      "aria-label": `Unit ${rule.unit}`,
      style: `--color: ${planColor(rule.unit)}; --glow: ${Math.round(glow * 22)}%`,
    },
    h(
      "div",
      { class: "row" },
      h("b", { class: "num", title: `${rule.file}:${rule.line}` }, rule.unit),
      h("span", { class: "clip grow", title: rule.note }, rule.note),
      rule.label !== null && h("span", { class: "chip dim", title: "Its label" }, rule.label),
      h(
        "span",
        { class: "dim num", title: `Priority ${rule.priority}, and ${aged} for failing` },
        `priority ${short(priority)}`,
      ),
      action("Fire", `Run unit ${rule.unit} now`, () => force("force_plan", rule.unit, null)),
    ),
    h("div", { class: "parts" }, h("span", { class: "dim" }, "if"), h("ul", null, conditions)),
    h("div", { class: "parts" }, h("span", { class: "dim" }, "do"), h("ul", null, actions)),
    h(
      "div",
      { class: "row num" },
      h("span", { class: `standing grow ${tone}` }, standing),
      own.fired_at_s >= 0 && h("span", { class: "dim" }, `fired at ${clock(own.fired_at_s)}`),
    ),
  );
}

/**
 * What a unit is doing or waiting for, and the colour to say it in.
 * @param {Rule} rule
 * @param {UnitState} own
 * @param {{ watched: Watched, time: number, isOn: boolean }} now
 * @returns {[string, string]}
 */
function standingOf(rule, own, { watched, time, isOn }) {
  const interval_ms = valueAt(`plan.units.${rule.unit}.interval_ms`) ?? rule.interval_ms;
  const left_s = own.waits_from_s + (interval_ms + own.spread * rule.spread_ms) / 1000 - time;
  const lost = own.held === "chance" ? `Lost its ${short(rule.chance)}% roll. ` : "";
  if (watched.plan === rule.unit) return ["Running", "good"];
  if (watched.state["plan.mover"] === rule.unit)
    return [watched.plan ? "Its move is next, or under way" : "Moving", "good"];
  if (watched.lists.run_list?.some((/** @type {UnitState} */ it) => it.unit === rule.unit))
    return ["In the run list", "good"];
  if (!isOn) return ["Off", "dim"];
  const first_s = own.waits_from_s + (rule.first_wait_ms + own.spread * rule.first_spread_ms) / 1000 - time;
  const waits = own.waits_from_s >= 0 && own.stage !== "first";
  if (own.stage === "first" && first_s > 0) return [`Its first turn is in ${first_s.toFixed(1)} s`, "warn"];
  if (waits && rule.once) return [`${lost}Has had its one turn`, "dim"];
  if (waits && rule.once_per_fight && own.waits_from_s >= watched.vars.combat_since_s)
    return [`${lost}Has had its turn in this fight`, "dim"];
  if (own.held === "failing") return ["Left alone for now: it keeps failing", "bad"];
  if (waits && !own.stage && left_s > 0) return [`${lost}Ready in ${left_s.toFixed(1)} s`, "warn"];
  if (own.held === "moving") return ["Held back: another move is under way", "bad"];
  if (typeof own.held === "number") return [`Held back by condition ${own.held}`, "bad"];
  return [watched.act ? "Not checked while the run list has work" : "Ready", "dim"];
}
