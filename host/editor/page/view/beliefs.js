// What the watched agent believes, drawn beside what is true, and what it is aiming at.

/** @import { Camera } from "./camera.js" */
/** @import { Figure } from "./figures.js" */

import { argumentsOf, currentGame, valueAt } from "../shell/agent.js";
import { INK, planColor } from "../shell/colors.js";
import { entityName } from "../shell/words.js";
import { drawTag } from "./figures.js";
import { lookOf, radiusOf, trace } from "./looks.js";

/** @typedef {Figure & { age_s: number, truth: Figure | undefined }} Ghost */

const GHOST = "#ffffff";
/** A line from the agent starts this far out, so as not to cover it. */
const CLEAR_PX = 16;

/**
 * Each memory of an entity, where the agent believes it to be.
 * @param {Record<string, any>} watched
 * @param {Camera} camera
 * @param {Figure[]} figures
 * @returns {Ghost[]}
 */
export function placeGhosts(watched, camera, figures) {
  /** @type {Record<string, any>[]} */
  const memories = watched.memory.filter((/** @type {any} */ memory) => memory.id !== undefined);
  const ids = new Set(memories.map(({ id }) => id));
  const truths = new Map(figures.filter(({ entity }) => ids.has(entity.id)).map((it) => [it.entity.id, it]));
  return memories.map((memory) => {
    const { id, kind, alive, pos, age_s } = memory;
    const truth = truths.get(id);
    const entity = truth?.entity ?? { id, kind, alive, x: pos[0], z: pos[2], heading_deg: 0 };
    const look = lookOf(entity);
    const [x, y] = camera.toScreen(pos[0], pos[2]);
    const radius = Math.max(3, radiusOf(look, memory) * camera.scale) + 1;
    return { entity, look, x, y, radius, heading: truth?.heading ?? 0, age_s, truth };
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Ghost[]} ghosts
 */
export function drawGhosts(pen, ghosts) {
  const forget_s = Math.max(valueAt("observe.forget_s") ?? 0, 1e-3);
  pen.save();
  pen.strokeStyle = GHOST;
  for (const ghost of ghosts) {
    pen.globalAlpha = 0.9 - 0.7 * Math.sqrt(Math.min(1, Math.max(0, ghost.age_s) / forget_s));
    pen.setLineDash([]);
    pen.beginPath();
    trace(pen, ghost.look, ghost);
    pen.stroke();
    if (!ghost.truth) continue;
    pen.setLineDash([2, 3]);
    pen.beginPath();
    pen.moveTo(ghost.x, ghost.y);
    pen.lineTo(ghost.truth.x, ghost.truth.y);
    pen.stroke();
  }
  pen.restore();
}

/**
 * A line to where it believes its target is, and a cross wherever a running Operate points.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Record<string, any>} watched
 * @param {Ghost[]} ghosts
 */
export function drawAims(pen, camera, watched, ghosts) {
  const [x, y] = camera.toScreen(watched.pos[0], watched.pos[2]);
  const color = planColor(watched.plan ?? "");
  const target = ghosts.find(({ entity }) => entity.id === watched.target);
  pen.save();
  [pen.strokeStyle, pen.lineWidth] = [color, 1.5];
  if (target) {
    const radius = target.radius * 1.3 + 6;
    const length = Math.hypot(target.x - x, target.y - y);
    const [start, share] = [CLEAR_PX / length, Math.max(0, 1 - radius / length)];
    pen.beginPath();
    pen.moveTo(x + (target.x - x) * Math.min(share, start), y + (target.y - y) * Math.min(share, start));
    pen.lineTo(x + (target.x - x) * share, y + (target.y - y) * share);
    pen.stroke();
    drawRing(pen, target, color);
    // The name goes below, unless it would hide the truth there.
    const side = target.truth && target.truth.y > target.y + radius / 2 ? -1 : 1;
    if (camera.scale > 2) drawTag(pen, entityName(watched.target), target.x, target.y + side * (radius + 12), color);
  }

  pen.strokeStyle = INK.text;
  for (const { op, name } of watched.operates) {
    for (const [key, pos] of Object.entries(argumentsOf(op))) {
      if (currentGame()?.operates[name]?.args[key]?.type !== "position") continue;
      const [left, top] = camera.toScreen(pos[0], pos[2]);
      pen.stroke(new Path2D(`M${left - 4} ${top - 4}l8 8m0 -8l-8 8`));
      const isOnTarget = target && Math.hypot(target.x - left, target.y - top) < target.radius + 20;
      if (camera.scale > 2 && !isOnTarget) drawTag(pen, name, left, top - 15, INK.text);
    }
  }
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} figure
 * @param {string} color
 */
export function drawRing(pen, { x, y, radius }, color) {
  pen.save();
  [pen.strokeStyle, pen.lineWidth] = [color, 1.5];
  pen.beginPath();
  pen.arc(x, y, radius * 1.3 + 6, 0, 2 * Math.PI);
  pen.stroke();
  pen.restore();
}
