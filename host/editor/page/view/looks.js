// How each kind of entity is drawn: as its game's file says, or else by default.

/** @import { Entity } from "../state.js" */

import { currentGame } from "../shell/agent.js";
import { nameColor } from "../shell/colors.js";

/**
 * @typedef {object} Look
 * @property {number[][] | undefined} outline Ahead and to the right, in radii. A circle has none.
 * @property {string} color
 * @property {number} radius_m
 * @property {string} [size_by]
 * @property {string} [bar]
 * @property {string} [bar_max]
 */

/** @type {Record<string, number[][]>} */
const OUTLINES = {
  arrow: [
    [1.3, 0],
    [-0.9, 0.95],
    [-0.45, 0],
    [-0.9, -0.95],
  ],
  diamond: [
    [1.2, 0],
    [0, 1],
    [-1.2, 0],
    [0, -1],
  ],
  square: [
    [0.85, 0.85],
    [-0.85, 0.85],
    [-0.85, -0.85],
    [0.85, -0.85],
  ],
};

/**
 * @param {{ kind: string, agent?: boolean }} entity
 * @returns {Look}
 */
export function lookOf({ kind, agent }) {
  const draw = currentGame()?.kinds[kind]?.draw ?? {};
  return {
    ...draw,
    outline: draw.outline?.length > 2 ? draw.outline : OUTLINES[draw.shape ?? (agent ? "arrow" : "circle")],
    color: colorOr(draw.color, nameColor(kind)),
    radius_m: draw.radius_m ?? 0.5,
  };
}

/**
 * @param {string | undefined} color
 * @param {string} otherwise
 */
export function colorOr(color, otherwise) {
  return color && CSS.supports("color", color) ? color : otherwise;
}

/**
 * @param {Look} look
 * @param {Record<string, any> | undefined} props An entity's, or a memory of them.
 */
export function radiusOf({ radius_m, size_by }, props) {
  const size = size_by && props?.[size_by];
  return typeof size === "number" ? radius_m * Math.sqrt(Math.max(0, size)) : radius_m;
}

/**
 * Adds a shape to the path.
 * @param {CanvasPath} path
 * @param {Look} look
 * @param {{ x: number, y: number, radius: number, heading: number }} place In pixels and radians.
 */
export function trace(path, { outline }, { x, y, radius, heading }) {
  if (!outline) {
    path.moveTo(x + radius, y);
    path.arc(x, y, radius, 0, 2 * Math.PI);
    return;
  }
  const [cos, sin] = [Math.cos(heading) * radius, Math.sin(heading) * radius];
  outline.forEach(([ahead, right], place) => {
    path[place ? "lineTo" : "moveTo"](x + ahead * cos - right * sin, y + ahead * sin + right * cos);
  });
  path.closePath();
}

/** @type {Map<number, { x: number, z: number, time_s: number, heading: number }>} */
let tracks = new Map();

/**
 * The heading of each entity that the game moves but has never turned: the way that it was last seen to go.
 * @param {Entity[]} entities
 * @param {number} time_s
 */
export function courses(entities, time_s) {
  const unturned = entities.filter((entity) => !entity.agent && entity.heading_deg === 0);
  tracks = new Map(
    unturned.map(({ id, x, z }) => {
      const last = tracks.get(id);
      if (!last) return [id, { x, z, time_s, heading: 0 }];
      // Scrubbing back must not turn everything round.
      const forward = Math.sign(time_s - last.time_s);
      const heading = Math.atan2((z - last.z) * forward, (x - last.x) * forward);
      return [id, { x, z, time_s, heading: forward && (x !== last.x || z !== last.z) ? heading : last.heading }];
    }),
  );
  return tracks;
}
