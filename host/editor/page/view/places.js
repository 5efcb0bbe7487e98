// Where agents go: the level's routes, and the points of the watched agent's position query.

/** @import { View } from "../state.js" */
/** @import { Camera } from "./camera.js" */

import { h } from "../dom.js";
import { INK } from "../shell/colors.js";
import { drawnQuery, scoreColors, shown } from "../shell/queries.js";
import { show } from "../shell/words.js";

const POINT_PX = 3.5;
/** A point that is this near to the pointer is being pointed at. */
const REACH_PX = 8;

/**
 * One that the watched agent follows is brighter, with a ring at its next point.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {View} view
 */
export function drawRoutes(pen, camera, { routes, watched, values }) {
  pen.save();
  for (const [name, points] of Object.entries(routes)) {
    const own = watched?.lists.routes?.find((/** @type {any} */ row) => row.route === name);
    const corners = points.map(([x, , z]) => camera.toScreen(x, z));
    [pen.strokeStyle, pen.fillStyle, pen.globalAlpha] = [INK.text, INK.text, own ? 0.55 : 0.18];
    pen.setLineDash([6, 5]);
    pen.beginPath();
    for (const [x, y] of corners) pen.lineTo(x, y);
    if (own && values[`plan.routes.${own.entry}.way`] === "loop") pen.closePath();
    pen.stroke();
    for (const [x, y] of corners) pen.fillRect(x - 2, y - 2, 4, 4);
    if (camera.scale > 2) pen.fillText(name, corners[0][0] + 6, corners[0][1] - 9);
    const next = own && corners[own.point - 1];
    if (!next) continue;
    pen.setLineDash([]);
    pen.beginPath();
    pen.arc(next[0], next[1], 7, 0, 2 * Math.PI);
    pen.stroke();
  }
  pen.restore();
}

/**
 * A dot for each point, coloured by its score, and a cross for each that is ruled out.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 */
export function drawQuery(pen, camera) {
  const query = drawnQuery();
  if (!query) return;
  const colorOf = scoreColors(query);
  pen.save();
  for (const [place, [pos, score, why]] of query.points.entries()) {
    const [x, y] = camera.toScreen(pos[0], pos[2]);
    pen.globalAlpha = shown.why === undefined || shown.why === why ? 0.9 : 0.15;
    pen.beginPath();
    if (score < 0) {
      pen.strokeStyle = INK.dim;
      pen.stroke(new Path2D(`M${x - 2.5} ${y - 2.5}l5 5m0 -5l-5 5`));
      continue;
    }
    const isBest = place + 1 === query.best;
    [pen.fillStyle, pen.strokeStyle] = [colorOf(score), INK.text];
    pen.arc(x, y, isBest ? 2 * POINT_PX : POINT_PX, 0, 2 * Math.PI);
    pen.fill();
    if (isBest) pen.stroke();
  }
  pen.restore();
}

/**
 * Why the point under the pointer has won or lost.
 * @param {Camera} camera
 * @param {{ x: number, y: number } | undefined} pointer
 */
export function pointDetails(camera, pointer) {
  const query = drawnQuery();
  if (!query || !pointer) return undefined;
  const distances = query.points.map(([[x, , z]]) => {
    const [left, top] = camera.toScreen(x, z);
    return Math.hypot(left - pointer.x, top - pointer.y);
  });
  const least = Math.min(...distances);
  if (least > REACH_PX) return undefined;
  const [pos, score, why] = query.points[distances.indexOf(least)];
  return [
    h("strong", null, query.query),
    h("span", { class: "dim num" }, ` at ${show(pos)}`),
    h("p", null, `It ${why}.`, score >= 0 && h("span", { class: "dim num" }, ` It scores ${score.toFixed(3)}.`)),
  ];
}
