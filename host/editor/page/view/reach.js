// How far the watched agent senses, and how far from home it may go.

/** @import { Entity } from "../state.js" */
/** @import { Camera } from "./camera.js" */

import { short } from "../dom.js";
import { keysAt, valueAt } from "../shell/agent.js";
import { INK } from "../shell/colors.js";

const RAYS = 240;
const RADIANS = Math.PI / 180;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Entity} body
 * @param {number[][]} walls
 */
export function drawSenses(pen, camera, body, walls) {
  for (const name of keysAt("observe.senses")) {
    /** @param {string} key */
    const sense = (key) => valueAt(`observe.senses.${name}.${key}`);
    const edge = edgeOf(sense, body);
    const [shape, reach_m] = [
      polygon(camera, edge),
      Math.max(...edge.map(([x, z]) => Math.hypot(x - body.x, z - body.z))),
    ];
    pen.save();
    pen.strokeStyle = `${INK.accent}66`;
    pen.stroke(shape);
    if (sense("line_of_sight") && walls.length) pen.clip(polygon(camera, inSight(body, reach_m, walls)));
    pen.fillStyle = `${INK.accent}1c`;
    pen.fill(shape);
    pen.restore();

    const [x, y] = camera.toScreen(...edge[Math.ceil(edge.length / 8)]);
    const text = sense("box.ahead_m") === undefined ? `${name} ${short(reach_m)} m` : name;
    pen.fillStyle = INK.accent;
    if (reach_m * camera.scale > 50) pen.fillText(text, x + 6, y + 10);
  }
}

/**
 * @param {(key: string) => any} sense
 * @param {Entity} body
 * @returns {[number, number][]}
 */
function edgeOf(sense, { x, z, heading_deg }) {
  const heading = heading_deg * RADIANS;
  if (sense("box.ahead_m") !== undefined) {
    const [ahead, behind, left, right] = ["ahead", "behind", "left", "right"].map((side) => sense(`box.${side}_m`));
    const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
    const corners = [
      [-behind, -left],
      [ahead, -left],
      [ahead, right],
      [-behind, right],
    ];
    return corners.map(([along, across]) => [x + along * cos - across * sin, z + along * sin + across * cos]);
  }
  const [range_m, width] = [sense("range_m"), Math.min(360, sense("angle_deg")) * RADIANS];
  const isCone = width < 2 * Math.PI;
  /** @type {[number, number][]} */
  const arc = Array.from({ length: RAYS / 2 + 1 }, (_, nth) => {
    const angle = (isCone ? heading : Math.PI) + width * (nth / (RAYS / 2) - 0.5);
    return [x + Math.cos(angle) * range_m, z + Math.sin(angle) * range_m];
  });
  return isCone ? [[x, z], ...arc] : arc;
}

/**
 * The ground that no wall hides.
 * @param {Entity} body
 * @param {number} reach_m
 * @param {number[][]} walls
 * @returns {[number, number][]}
 */
function inSight({ x, z }, reach_m, walls) {
  const near = walls
    .filter(([x0, z0, x1, z1]) => Math.hypot(x0 - x, z0 - z) - Math.hypot(x1 - x0, z1 - z0) < reach_m)
    .map(([x0, z0, x1, z1]) => [x0 - x, z0 - z, x1 - x, z1 - z]);
  // Rays just either side of each wall's end keep the shadows' edges straight.
  const ends = near.flatMap(([x0, z0, x1, z1]) => [Math.atan2(z0, x0), Math.atan2(z1, x1)]);
  const even = Array.from({ length: RAYS }, (_, nth) => Math.PI * ((2 * nth) / RAYS - 1));
  const angles = [...even, ...ends.slice(0, RAYS).flatMap((angle) => [angle - 1e-4, angle + 1e-4])];
  return angles
    .sort((a, b) => a - b)
    .map((angle) => {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      let clear_m = reach_m;
      for (const [x0, z0, x1, z1] of near) {
        const cross = cos * (z1 - z0) - sin * (x1 - x0);
        const [along_ray, along_wall] = [(x0 * z1 - z0 * x1) / cross, (x0 * sin - z0 * cos) / cross];
        if (along_ray > 0 && along_wall >= 0 && along_wall <= 1) clear_m = Math.min(clear_m, along_ray);
      }
      return [x + cos * clear_m, z + sin * clear_m];
    });
}

/**
 * @param {Camera} camera
 * @param {[number, number][]} points
 */
function polygon(camera, points) {
  const path = new Path2D();
  for (const point of points) path.lineTo(...camera.toScreen(...point));
  path.closePath();
  return path;
}

/** The keys of the PlanMethod that are distances from home. */
export function leashes() {
  return keysAt("plan").filter((key) => /leash.*_m$/.test(key));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {number[]} home
 */
export function drawHome(pen, camera, home) {
  const [x, y] = camera.toScreen(home[0], home[2]);
  pen.save();
  pen.strokeStyle = pen.fillStyle = `${INK.warn}b0`;
  pen.beginPath();
  for (const [right, down] of [
    [0, -6],
    [5, -1],
    [5, 5],
    [-5, 5],
    [-5, -1],
  ])
    pen.lineTo(x + right, y + down);
  pen.closePath();
  pen.stroke();

  pen.setLineDash([5, 5]);
  pen.strokeStyle = `${INK.warn}70`;
  leashes().forEach((key, nth) => {
    const radius_m = valueAt(`plan.${key}`);
    const radius = radius_m * camera.scale;
    if (!(radius > 0)) return;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.stroke();
    // Each label has a bearing of its own, since two rings may lie close together.
    const angle = 0.35 * nth - 0.2;
    if (radius > 60)
      pen.fillText(`${key} ${short(radius_m)}`, x + Math.cos(angle) * radius + 5, y + Math.sin(angle) * radius);
  });
  pen.restore();
}
