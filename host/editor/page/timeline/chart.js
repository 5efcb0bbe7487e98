// Draws the lanes, and says what is in them.

/** @import { Entry } from "../state.js" */
/** @import { Item, Lanes } from "./lanes.js" */

import { h, short } from "../dom.js";
import { isId } from "../ids.js";
import { INK, outcomeTone, planColor } from "../shell/colors.js";
import { roundStep } from "../shell/surface.js";
import { clock, entityName, pairs, signed, spoken } from "../shell/words.js";
import { LANES } from "./lanes.js";

/**
 * The stretch of time that is on the screen.
 * @typedef {{ from_s: number, px_per_s: number, earliest_s: number, latest_s: number }} Scale
 */

export const GUTTER_PX = 74;
const RULER_PX = 20;
const LANE_PX = 22;
const MARK_PX = 4.5;

/** @type {(stretch: Scale, time_s: number) => number} */
const xOf = ({ from_s, px_per_s, latest_s }, time_s) => GUTTER_PX + (Math.min(time_s, latest_s) - from_s) * px_per_s;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{ width: number, height: number }} screen
 * @param {Lanes} lanes
 * @param {Scale} stretch
 * @param {{ time_s: number, color: string }} playhead
 */
export function drawChart(pen, { width, height }, lanes, stretch, playhead) {
  pen.fillStyle = INK.panel;
  pen.fillRect(0, 0, width, height);
  LANES.forEach((name, nth) => {
    pen.fillStyle = INK.dim;
    pen.fillText(name, 14, RULER_PX + (nth + 0.5) * LANE_PX);
    pen.fillStyle = "#0f121799";
    pen.fillRect(GUTTER_PX, RULER_PX + nth * LANE_PX + 1, width, LANE_PX - 2);
  });
  pen.beginPath();
  pen.rect(GUTTER_PX, 0, width, height);
  pen.clip();
  drawRuler(pen, width, stretch);

  lanes.items.forEach((items, nth) => {
    const shown = items.filter(({ from_s, to_s }) => xOf(stretch, to_s) > 0 && xOf(stretch, from_s) < width);
    const y = RULER_PX + (nth + 0.5) * LANE_PX;
    for (const item of shown) if (item.isSpan) drawSpan(pen, item, stretch, y);
    shown.forEach((item, place) => {
      const [x, next] = [xOf(stretch, item.from_s), shown[place + 1]];
      if (!item.isSpan) drawMark(pen, item.entry, x, y, (next ? xOf(stretch, next.from_s) : width) - x);
    });
  });

  // What is older than the history can still be read here, but not gone back to.
  pen.fillStyle = `${INK.panel}99`;
  pen.fillRect(0, RULER_PX, xOf(stretch, stretch.earliest_s), height);
  const x = Math.round(xOf(stretch, playhead.time_s));
  pen.fillStyle = playhead.color;
  pen.fill(new Path2D(`M${x - 5} 8h11l-5 7V${height}h-1V15z`));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} width
 * @param {Scale} stretch
 */
function drawRuler(pen, width, { from_s, px_per_s }) {
  const step_s = Math.max(0.1, roundStep(64 / px_per_s));
  for (let nth = Math.ceil(from_s / step_s); (nth * step_s - from_s) * px_per_s < width; nth++) {
    const x = Math.round(GUTTER_PX + (nth * step_s - from_s) * px_per_s);
    pen.fillStyle = "#ffffff10";
    pen.fillRect(x, 4, 1, RULER_PX + LANES.length * LANE_PX - 4);
    pen.fillStyle = INK.dim;
    pen.fillText(step_s < 1 ? clock(nth * step_s) : clock(nth * step_s).slice(0, -2), x + 5, 10);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Item} item
 * @param {Scale} stretch
 * @param {number} y
 */
function drawSpan(pen, { entry, from_s, to_s, outcome, depth }, stretch, y) {
  const left = Math.max(GUTTER_PX - 4, xOf(stretch, from_s));
  const width = Math.max(1, xOf(stretch, to_s) - left - 1);
  const plan = entry.stage === "plan" ? entry.name : entry.why?.plan;
  const color = plan ? planColor(plan) : INK.dim;
  pen.beginPath();
  // One that runs beside another covers all of it but a strip.
  pen.roundRect(left, y - 9, width, depth ? 15 : 18, 3);
  pen.fillStyle = INK.bg;
  pen.fill();
  if (depth) {
    pen.strokeStyle = INK.bg;
    pen.stroke();
  }
  pen.fillStyle = entry.stage === "plan" ? color : `${color}48`;
  pen.fill();
  if (outcomeTone(outcome) === "bad") {
    pen.fillStyle = INK.bad;
    pen.fillRect(left + width - Math.min(width, 3), y - 9, Math.min(width, 3), 18);
  }
  pen.fillStyle = entry.stage === "plan" ? INK.bg : INK.text;
  if (width > 26)
    pen.fillText(fitted(pen, entry.name, width - 10), Math.max(left, GUTTER_PX) + 5, y + (depth ? -1 : 0.5));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Entry} entry
 * @param {number} x
 * @param {number} y
 * @param {number} room_px
 */
function drawMark(pen, entry, x, y, room_px) {
  const { color, label } = markOf(entry);
  pen.fillStyle = color;
  pen.beginPath();
  if (entry.stage === "review" && entry.score > 0) pen.arc(x, y, MARK_PX - 0.5, 0, 2 * Math.PI);
  else
    for (const [right, down] of [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ])
      pen.lineTo(x + right * MARK_PX, y + down * MARK_PX);
  pen.fill();
  if (room_px > 44) pen.fillText(fitted(pen, label, room_px - 18), x + 8, y + 0.5);
}

/** @param {Entry} entry */
function markOf({ stage, event, name, score, path, from, to, files, text, steps, values }) {
  if (stage === "review") return { color: score > 0 ? INK.good : INK.bad, label: name };
  if (stage === "evaluate") return { color: INK.warn, label: `${path} ${signed(to - from)}` };
  if (event === "order") return { color: INK.text, label: `order: ${name}` };
  if (event === "log") return { color: INK.dim, label: text ?? name };
  if (event === "chain") return { color: INK.dim, label: `${name}: ${[steps].flat().join(" › ")}` };
  if (event === "transition" || event === "level") return { color: INK.text, label: `${name} › ${to ?? "none"}` };
  if (["query", "told", "claim", "mark"].includes(event)) return { color: INK.dim, label: `${event}: ${name}` };
  if (event === "run" || event === "fork") return { color: event === "run" ? INK.text : INK.warn, label: text };
  if (event === "change") return { color: INK.accent, label: Object.keys(values).join(", ") || "change" };
  if (stage !== "host") return { color: INK.bad, label: `${name}: ${spoken(event)}` };
  return {
    color: INK.accent,
    label: [event, files?.length > 2 ? `${files.length} files` : files?.join(", ")].join(" "),
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} room_px
 */
function fitted(pen, text, room_px) {
  const [letters, width] = [[...text], pen.measureText(text).width];
  if (width <= room_px) return text;
  const kept = Math.floor((letters.length * (room_px - 9)) / width);
  return kept < 5 ? "" : `${letters.slice(0, kept).join("")}…`;
}

/**
 * The details of whatever is under the pointer.
 * @param {Lanes} lanes
 * @param {Scale} stretch
 * @param {{ x: number, y: number }} pointer
 */
export function detailsAt(lanes, stretch, { x, y }) {
  const items = (x > GUTTER_PX && lanes.items[Math.floor((y - RULER_PX) / LANE_PX)]) || [];
  const under = items.filter(({ from_s, to_s, isSpan }) => {
    const slack = isSpan ? 0.5 : MARK_PX + 2;
    return x >= xOf(stretch, from_s) - slack && x <= xOf(stretch, to_s) + slack;
  });
  return under.length > 0 && under.slice(-4).map(describeItem);
}

/** @param {Item} item */
function describeItem({ entry, from_s, to_s, isSpan, outcome }) {
  const { name, target, args, why, score, stage, edit, values } = entry;
  const lasted = isSpan && (to_s < Infinity ? `, for ${short(to_s - from_s)} s` : ", under way");
  const facts = [
    why?.reason && `because: ${spoken(why.reason)}`,
    why?.path && why.path.join(" › "),
    args && pairs(args),
    edit && pairs(edit),
    values && pairs(Object.fromEntries(Object.entries(values).map(([path, it]) => [path, it ?? "put back"]))),
    stage === "review" && `scored ${signed(score)}`,
    stage === "evaluate" && `${short(entry.from)} → ${short(entry.to)}, after the Review ${why?.review}`,
  ];
  return h(
    "div",
    null,
    h("strong", null, isSpan ? name : markOf(entry).label),
    isId(target) && ` → ${entityName(target)}`,
    outcome && h("span", { class: outcomeTone(outcome) }, ` ${spoken(outcome)}`),
    h("p", { class: "dim num" }, `at ${clock(from_s)}`, lasted),
    facts.map((fact) => fact && h("p", null, fact)),
  );
}
