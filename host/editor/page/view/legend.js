// The live view's words: what its marks mean, and the details of what is under the pointer.

/** @import { Entity, View } from "../state.js" */
/** @import { Figure } from "./figures.js" */
/** @import { Look } from "./looks.js" */

import { h, short, svg } from "../dom.js";
import { currentGame } from "../shell/agent.js";
import { planColor } from "../shell/colors.js";
import { show } from "../shell/words.js";
import { lookOf } from "./looks.js";
import { leashes } from "./reach.js";

const MOST_NAMES = 8;

/**
 * @param {Figure[]} figures
 * @param {View} view
 */
export function legend(figures, { watched, zones }) {
  /** @type {Map<string, Look>} */
  const kinds = new Map();
  /** @type {Set<string>} */
  const plans = new Set();
  for (const { entity } of figures) {
    if (!kinds.has(entity.kind)) kinds.set(entity.kind, lookOf(entity));
    if (entity.plan && entity.alive) plans.add(entity.plan);
  }
  /** @type {(mark: string, text: string, color?: string) => HTMLElement} */
  const key = (mark, text, color) => h("span", null, h("i", { class: mark, style: color && `color: ${color}` }), text);
  return [
    [...kinds]
      .sort(([a], [b]) => a.localeCompare(b))
      .slice(0, MOST_NAMES)
      .map(([kind, look]) => h("span", null, glyph(look), kind || "no kind")),
    watched && [
      key("belief", "believed"),
      key("sense", "senses"),
      key("leash", leashes().length ? "home, leash" : "home"),
    ],
    zones.some(({ areas }) => areas) && key("position", "firing position"),
    [...plans]
      .sort()
      .slice(0, MOST_NAMES)
      .map((plan) => key("plan", plan, planColor(plan))),
  ];
}

/** @param {Look} look */
function glyph({ outline, color }) {
  const shape = outline ? svg("polygon", { points: outline.join(" ") }) : svg("circle", { r: 1 });
  return svg("svg", { viewBox: "-1.4 -1.4 2.8 2.8", fill: color, "data-key": `${color} ${outline}` }, shape);
}

/**
 * @param {Entity} entity
 * @param {View} view
 */
export function details(entity, { watched, entities, squads }) {
  const memory = watched?.memory.find((/** @type {any} */ it) => it.id === entity.id);
  const exists = entities.includes(entity);
  const declared = Object.keys(currentGame()?.kinds[entity.kind]?.properties ?? {});
  const names = [
    ...new Set([...declared.filter((name) => memory && name in memory), ...Object.keys(entity.props ?? {})]),
  ];
  /** @type {(name: string, truth: unknown, belief: unknown) => HTMLElement} */
  const row = (name, truth, belief) =>
    h(
      "tr",
      null,
      h("td", { class: "dim" }, name),
      h("td", null, exists ? show(truth) : "gone"),
      memory && h("td", null, show(belief)),
    );
  const [squad, team] = Object.entries(squads ?? {}).find(([, it]) => it.members.includes(entity.id)) ?? [];
  const isWatched = entity.id === watched?.agent;
  const unknown = watched && !isWatched && `Unknown to agent ${watched.agent}. `;
  return [
    h("strong", null, `${entity.kind} ${entity.id}`),
    entity.plan && h("span", { style: `color: ${planColor(entity.plan)}` }, ` ${entity.plan}`),
    !entity.alive && h("span", { class: "dim" }, " dead"),
    team && h("p", { class: "dim" }, `Squad ${squad}: ${team.order ?? "no order"}`),
    h(
      "table",
      { class: "num" },
      memory && h("tr", null, h("th"), h("th", null, "true"), h("th", null, "believed")),
      row("x, z", [entity.x, entity.z], memory && [memory.pos[0], memory.pos[2]]),
      names.map((name) => row(name, entity.props?.[name], memory?.[name])),
    ),
    h(
      "p",
      { class: "dim" },
      memory ? `Last sensed ${short(Math.max(0, memory.age_s))} s ago. ` : unknown,
      entity.agent && !isWatched && "Click to watch it.",
    ),
  ];
}
