// What directs squads: zones, their firing positions, and each squad's order.

/** @import { View, Zone } from "../state.js" */
/** @import { Camera } from "./camera.js" */

import { h } from "../dom.js";
import { valueAt } from "../shell/agent.js";
import { INK, SERIES } from "../shell/colors.js";
import { clock } from "../shell/words.js";
import { state } from "../state.js";

/** Of a zone that acts on those inside it. */
const ACTING = "#c8a2ff";
const MOST_SQUADS = 6;
/** A zone that is smaller than this on the screen has no label. */
const LEAST_LABELLED_PX = 24;
/** A squad that is named after a colour has it. */
const NAMED = new Map(Object.entries({ red: "#ff8f80", blue: "#6fb7ff", green: "#6fd6b0", yellow: "#f2d45a" }));

/** @param {string} name */
function squadColor(name) {
  return NAMED.get(name) ?? SERIES[Object.keys(state.view?.squads ?? {}).indexOf(name) % SERIES.length];
}

/**
 * @param {View["squads"]} squads
 * @returns {Map<number, string>} By id.
 */
export function memberColors(squads) {
  const colors = new Map();
  for (const [name, { members }] of Object.entries(squads ?? {})) {
    const color = squadColor(name);
    for (const id of members) colors.set(id, color);
  }
  return colors;
}

/**
 * Of several, the last.
 * @param {number[]} pos
 */
export function zoneAt(pos) {
  /** @type {(corners: number[][], axis: number) => boolean} */
  const spans = ([a, b], axis) => pos[axis] >= Math.min(a[axis], b[axis]) && pos[axis] <= Math.max(a[axis], b[axis]);
  return state.view?.zones.findLast(({ bounds }) => bounds && spans(bounds, 0) && spans(bounds, 2));
}

/**
 * The zones' corners and firing positions, as rectangles with no size.
 * @param {Zone[]} zones
 * @returns {number[][]}
 */
export function zoneRects(zones) {
  const points = zones.flatMap(({ bounds = [], areas = {} }) => [...bounds, ...Object.values(areas).flat()]);
  return points.map(([x, , z]) => [x, z, x, z]);
}

/**
 * The squads whose orders send them to a zone, as far as the watched agent's mind knows those orders.
 * @param {View} view
 * @param {Zone} zone
 * @returns {{ name: string, order: string | null, areas: string[] }[]}
 */
function sentTo({ squads }, zone) {
  return Object.entries(squads ?? {})
    .filter(([, { order }]) => valueAt(`plan.orders.${order}.zone`) === zone.name)
    .map(([name, { order }]) => ({ name, order, areas: valueAt(`plan.orders.${order}.areas`) ?? [] }));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {View} view
 */
export function drawZones(pen, camera, view) {
  pen.save();
  for (const zone of view.zones) {
    const squads = sentTo(view, zone);
    const acts = zone.subgraph ?? zone.style ?? (zone.params && "parameters");
    const color = squads.length ? squadColor(squads[0].name) : acts ? ACTING : INK.dim;
    const positions = Object.entries(zone.areas ?? {}).flatMap(([area, all]) => all.map((at) => ({ area, at })));
    const corners = (zone.bounds ?? positions.map(({ at }) => at)).map(([x, , z]) => camera.toScreen(x, z));
    if (!corners.length) continue;

    const margin = zone.bounds ? 0 : Math.min(14, 1.5 * camera.scale);
    const [left, top] = [0, 1].map((axis) => corners.reduce((all, it) => Math.min(all, it[axis] - margin), Infinity));
    const [right, bottom] = [0, 1].map((axis) =>
      corners.reduce((all, it) => Math.max(all, it[axis] + margin), -Infinity),
    );
    pen.beginPath();
    pen.roundRect(left, top, right - left, bottom - top, zone.bounds ? 2 : 8);
    pen.fillStyle = `${color}${squads.length || acts ? "12" : "06"}`;
    pen.fill();
    pen.setLineDash([4, 4]);
    pen.strokeStyle = `${color}${squads.length || acts ? "77" : "38"}`;
    pen.stroke();
    pen.setLineDash([]);
    pen.fillStyle = `${color}cc`;
    const label = [zone.name, ...squads.map(({ name }) => name), acts !== zone.name && acts].filter(Boolean);
    if (Math.max(right - left, bottom - top) > LEAST_LABELLED_PX) pen.fillText(label.join(" · "), left + 2, top - 8);

    for (const { area, at } of positions) {
      const user = squads.find(({ areas }) => !areas.length || areas.includes(area));
      drawPosition(pen, camera, at, user ? squadColor(user.name) : `${INK.dim}88`, user ? "44" : undefined);
    }
  }
  const own = view.watched?.lists.params?.find((/** @type {any} */ it) => it.param === "firing position");
  if (own) drawPosition(pen, camera, [own.x, own.y, own.z], INK.text, "ff");
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {number[]} at
 * @param {string} color
 * @param {string} [filling] Its opacity, as two hexadecimal digits.
 */
function drawPosition(pen, camera, at, color, filling) {
  const [[x, y], size] = [camera.toScreen(at[0], at[2]), Math.min(6, Math.max(2, 0.45 * camera.scale))];
  const diamond = new Path2D(`M${x - size} ${y}l${size} ${-size}l${size} ${size}l${-size} ${size}z`);
  pen.fillStyle = filling ? color + filling : "transparent";
  pen.fill(diamond);
  pen.strokeStyle = color;
  pen.stroke(diamond);
}

/**
 * The first few squads' orders, and the watched agent's.
 * @param {View} view
 */
export function orders({ squads, watched }) {
  return Object.entries(squads ?? {})
    .filter(([name], place) => place < MOST_SQUADS || name === watched?.squad)
    .map(([name, { order, ordered_at_s }]) =>
      h(
        "li",
        { class: "row", "aria-label": `Squad ${name}` },
        h("i", { class: "swatch", style: `color: ${squadColor(name)}` }),
        h("span", { class: "dim clip" }, name),
        h("b", { class: "clip" }, order ?? "no order"),
        order && h("span", { class: "dim num" }, `since ${clock(ordered_at_s)}`),
      ),
    );
}
