// The graph's parameters, as the watched agent has them now, and the stimuli that are waiting.

/** @import { Child } from "../dom.js" */
/** @import { Watched } from "../why/parts.js" */
/** @import { Plan } from "./outline.js" */

import { h } from "../dom.js";
import { exact, isId } from "../ids.js";
import { editAgent, isLocked } from "../shell/agent.js";
import { field, menu } from "../shell/controls.js";
import { toast } from "../shell/toast.js";
import { entityName } from "../shell/words.js";
import { state } from "../state.js";
import { zoneAt } from "../view/zones.js";

const POSITION = String.raw`\s*-?\d+(\.\d+)?(\s*,\s*-?\d+(\.\d+)?){2}\s*`;

/**
 * A parameter's value, and where that comes from. scripts/graph/params.lua has the order.
 * @param {string} name
 * @param {Plan} plan
 * @param {Watched} watched
 * @returns {[source: string, value: any]}
 */
function reading(name, plan, { agent, pos, squad, shared, lists }) {
  const { type, scope, property = name, value } = plan.params[name];
  const zone = zoneAt(pos);
  const owner = { squad: squad && `squad ${squad}`, zone: zone && `zone ${zone.name}`, global: "global" }[
    /** @type {"squad"} */ (scope)
  ];
  const kept = lists.params?.find((/** @type {any} */ it) => it.param === name && it.type === type);
  const props = state.view?.entities.find(({ id }) => id === agent)?.props ?? {};
  /** @type {(table: Record<string, any> | undefined, key: string) => any} */
  const within = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);
  /** @type {[string, any][]} */
  const sources = [
    ["zone", (zone?.strength ?? 1) > plan.resistance ? within(zone?.params, name) : undefined],
    ["set", owner ? shared[`${owner}/${name}`] : kept && (type === "position" ? [kept.x, kept.y, kept.z] : kept.value)],
    ["property", within(props, property)],
  ];
  return sources.find(([, it]) => it !== undefined && it !== null) ?? ["declared", value];
}

/**
 * @param {string} name
 * @param {unknown} value Null goes back to the property or the declaration.
 */
async function setParam(name, value) {
  const isDone = (await editAgent("set_param", { name, value })) !== undefined;
  if (isDone && state.view?.paused) toast(`${name} will change on the next step.`);
}

/**
 * @param {string} name
 * @param {string} type
 * @param {any} value
 * @param {Watched} watched
 */
function control(name, type, value, { memory }) {
  const [label, common] = [`Parameter ${name}`, { disabled: isLocked() }];
  /** @param {number} number */
  const rounded = (number) => Number(number.toFixed(3));
  if (type === "boolean") {
    const button = h("button", {
      ...common,
      class: "switch",
      role: "switch",
      "aria-label": label,
      "aria-checked": String(value === true),
      onclick: () => setParam(name, button.ariaChecked !== "true"),
    });
    return button;
  }
  if (type === "entity") {
    const ids = [...new Set([value, ...memory.map((/** @type {any} */ it) => it.id)])].filter(isId);
    /** @type {[string, string][]} */
    const options = ids.sort((a, b) => (a < b ? -1 : 1)).map((id) => [String(id), entityName(id)]);
    const choose = (/** @type {string} */ id) => setParam(name, id ? exact(id) : null);
    const chosen = isId(value) ? String(value) : "";
    return menu(label, [["", "none"], ...options], chosen, choose, { ...common, class: "picker" });
  }
  const text = { ...common, class: "text num" };
  if (type === "position") {
    // One that is shared is kept as a vector.
    const pos = value?.$vector ?? value;
    const shown = Array.isArray(pos) ? pos.map(rounded).join(", ") : "";
    const apply = (/** @type {string} */ it) => setParam(name, it ? it.split(",").map(Number) : null);
    return field(label, shown, apply, { ...text, pattern: POSITION, placeholder: "x, y, z" });
  }
  if (type === "text") return field(label, value ?? "", (it) => setParam(name, it), text);
  const apply = (/** @type {string} */ it) => setParam(name, it ? Number(it) : null);
  return field(label, typeof value === "number" ? rounded(value) : "", apply, { ...text, type: "number", step: "any" });
}

/**
 * @param {Plan} plan
 * @param {Watched} watched
 * @returns {Child}
 */
export function paramRows(plan, watched) {
  const rows = Object.entries(plan.params ?? {}).map(([name, { type, scope, help }]) => {
    const [source, value] = reading(name, plan, watched);
    const unset = { class: "tool", title: "Unset", "aria-label": `Unset ${name}`, disabled: isLocked() };
    return h(
      "div",
      { class: `setting param ${source === "set" ? "override" : ""}`, "data-key": `${name} ${type}` },
      h("span", { class: "key clip", title: help }, name, scope !== "agent" && h("span", { class: "badge" }, scope)),
      h("div", { class: "control" }, control(name, type, value, watched)),
      h("span", { class: `layer ${source === "set" ? "override" : ""}` }, source),
      source === "set" && h("button", { ...unset, onclick: () => setParam(name, null) }, "↺"),
    );
  });
  return rows.length ? rows : h("p", { class: "dim" }, "This graph declares no parameters.");
}

/**
 * @param {Watched} watched
 * @returns {HTMLElement[]}
 */
export function stimulusChips({ lists }) {
  /** @type {{ stimulus: string, until_s: number, target: number | false }[]} */
  const stimuli = lists.stimuli ?? [];
  return stimuli.map(({ stimulus, until_s, target }) => {
    const isTaken = lists.stack?.some((/** @type {any} */ it) => it.node === `${stimulus}.stimulus`);
    const left = isTaken ? "running" : `${Math.max(0, until_s - (state.view?.time ?? 0)).toFixed(1)} s`;
    const title = `A live stimulus${target === false ? "" : `, about ${entityName(target)}`}`;
    return h("span", { class: "stimulus chip warn num", title }, `↯ ${stimulus} · ${left}`);
  });
}
