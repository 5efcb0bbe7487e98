// What does not move: scenery, a grid, walls and the scale.

/** @import { Camera } from "./camera.js" */

import { short } from "../dom.js";
import { currentGame } from "../shell/agent.js";
import { INK } from "../shell/colors.js";
import { roundStep } from "../shell/surface.js";
import { colorOr } from "./looks.js";

const LEAST_CELL_PX = 60;

/** @returns {{ from: [number, number], to: [number, number], color?: string, label?: string }[]} */
export function scenery() {
  return currentGame()?.scenery ?? [];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {{ width: number, height: number }} screen
 */
export function drawGround(pen, camera, { width, height }) {
  pen.fillStyle = INK.bg;
  pen.fillRect(0, 0, width, height);
  for (const { from, to, color, label } of scenery()) {
    const [[x0, y0], [x1, y1]] = [camera.toScreen(...from), camera.toScreen(...to)];
    pen.fillStyle = colorOr(color, INK.panel);
    pen.fillRect(Math.round(x0), Math.round(y0), Math.round(x1) - Math.round(x0), Math.round(y1) - Math.round(y0));
    pen.fillStyle = "#ffffff55";
    const hasRoom = Math.abs(x1 - x0) > 160 && Math.abs(y1 - y0) > 22;
    if (label && hasRoom) pen.fillText(label, Math.min(x0, x1) + 8, Math.max(y0, y1) - 11);
  }

  const cell_m = roundStep(LEAST_CELL_PX / camera.scale);
  const cell_px = cell_m * camera.scale;
  const [left, top] = camera.toScreen(0, 0).map((origin) => origin % cell_px);
  pen.fillStyle = "#ffffff08";
  for (let x = left; x < width; x += cell_px) pen.fillRect(Math.round(x), 0, 1, height);
  for (let y = top; y < height; y += cell_px) pen.fillRect(0, Math.round(y), width, 1);

  pen.save();
  pen.fillStyle = INK.dim;
  pen.fillRect(width - 14 - cell_px, height - 14, cell_px, 1);
  for (const x of [width - 14 - cell_px, width - 15]) pen.fillRect(x, height - 18, 1, 4);
  pen.textAlign = "center";
  pen.fillText(`${short(cell_m)} m`, width - 14 - cell_px / 2, height - 23);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {number[][]} walls
 */
export function drawWalls(pen, camera, walls) {
  const [left, top, right, bottom] = camera.rect(4);
  const thickness = Math.min(6, Math.max(1, 0.3 * camera.scale));
  pen.save();
  pen.fillStyle = pen.strokeStyle = camera.scale < 1 ? "#333c4a" : "#667389";
  pen.lineWidth = thickness;
  pen.beginPath();
  for (const [x0, z0, x1, z1] of walls) {
    if (Math.max(x0, x1) < left || Math.min(x0, x1) > right) continue;
    if (Math.max(z0, z1) < top || Math.min(z0, z1) > bottom) continue;
    const [[ax, ay], [bx, by]] = [camera.toScreen(x0, z0), camera.toScreen(x1, z1)];
    if (x0 === x1 || z0 === z1) {
      // Thousands of rectangles are much quicker to draw than a path of thousands of lines.
      const [x, y] = [Math.min(ax, bx) - thickness / 2, Math.min(ay, by) - thickness / 2];
      pen.fillRect(x, y, Math.abs(bx - ax) + thickness, Math.abs(by - ay) + thickness);
    } else {
      pen.moveTo(ax, ay);
      pen.lineTo(bx, by);
    }
  }
  pen.stroke();
  pen.restore();
}
