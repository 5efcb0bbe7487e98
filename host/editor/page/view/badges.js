// What is shown on a figure besides its body: marks, the watched agent's slots, and its meters about others.

/** @import { View } from "../state.js" */
/** @import { Ghost } from "./beliefs.js" */
/** @import { Figure } from "./figures.js" */

import { valueAt } from "../shell/agent.js";
import { INK } from "../shell/colors.js";
import { drawTag } from "./figures.js";

const BAR_PX = 30;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Figure[]} figures
 * @param {Ghost[]} ghosts
 */
export function drawBadges(pen, { marks, watched }, figures, ghosts) {
  const marked = Map.groupBy(marks, ([id]) => String(id));
  const slots = new Set(watched?.claims.map((/** @type {string} */ key) => key.match(/^slot \+?(\d+) /)?.[1]));
  pen.save();
  for (const { entity, x, y, radius } of marks.length || slots.size ? figures : []) {
    const words = (marked.get(String(entity.id)) ?? []).map(([, name]) => name);
    if (slots.has(String(entity.id))) words.push("claimed");
    if (words.length) drawTag(pen, words.join(" · "), x, y - radius - 11, INK.dim);
  }
  for (const { entity, x, y, radius } of ghosts) {
    const own = watched?.meters.filter((/** @type {any} */ meter) => meter.target === entity.id) ?? [];
    for (const [nth, { name, value, level }] of own.entries()) {
      const [min, max] = ["min", "max"].map((end) => valueAt(`observe.meters.${name}.${end}`));
      const [left, top] = [x - BAR_PX / 2, y - radius - 14 - 10 * nth];
      pen.fillStyle = "#0b0e13cc";
      pen.fillRect(left - 1, top - 1, BAR_PX + 2, 6);
      pen.fillStyle = INK.warn;
      pen.fillRect(left, top, (BAR_PX * (value - min)) / (max - min), 4);
      pen.fillText(level ?? name, left + BAR_PX + 5, top + 2);
    }
  }
  pen.restore();
}
