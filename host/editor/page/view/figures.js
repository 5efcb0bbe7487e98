// The entities as they truly are.

/** @import { Entity, View } from "../state.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Look } from "./looks.js" */

import { INK, planColor } from "../shell/colors.js";
import { courses, lookOf, radiusOf, trace } from "./looks.js";
import { memberColors } from "./zones.js";

/**
 * An entity on the screen, in pixels and radians.
 * @typedef {{ entity: Entity, look: Look, x: number, y: number, radius: number, heading: number }} Figure
 */

/** With more than this many, they are dots. */
const CROWD = 1500;
/** With more agents than this on the screen, their plans are not written out. */
const MOST_LABELS = 8;
const LEAST_RADIUS_PX = { agent: 6, other: 3 };
const REACH_PX = 9;

/**
 * @param {View} view
 * @param {Camera} camera
 * @returns {Figure[]}
 */
export function placeFigures({ entities, time, squads }, camera) {
  const isCrowd = entities.length > CROWD;
  const tracks = courses(isCrowd ? [] : entities, time);
  const looks = { agent: new Map(), other: new Map() };
  const colors = memberColors(squads);
  const shrink = Math.min(1, Math.max(0.35, camera.scale / 5));
  return entities.map((entity) => {
    const sort = entity.agent ? "agent" : "other";
    if (!looks[sort].has(entity.kind)) looks[sort].set(entity.kind, lookOf(entity));
    const [usual, color] = [looks[sort].get(entity.kind), colors.get(entity.id)];
    const look = color ? { ...usual, color } : usual;
    const [x, y] = camera.toScreen(entity.x, entity.z);
    const radius = Math.max(LEAST_RADIUS_PX[sort] * shrink, radiusOf(look, entity.props) * camera.scale);
    const heading = tracks.get(entity.id)?.heading ?? (entity.heading_deg * Math.PI) / 180;
    return { entity, look, x, y, radius, heading };
  });
}

/**
 * The nearest that is within reach of the pointer.
 * @param {Figure[]} figures
 * @param {{ x: number, y: number } | undefined} pointer
 */
export function figureAt(figures, pointer) {
  if (!pointer) return undefined;
  let [nearest, least] = [/** @type {Figure | undefined} */ (undefined), REACH_PX];
  for (const figure of figures) {
    const gap = Math.hypot(figure.x - pointer.x, figure.y - pointer.y) - figure.radius;
    if (gap < least) [nearest, least] = [figure, gap];
  }
  return nearest;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure[]} figures
 * @param {Set<number> | undefined} known What the watched agent remembers. The rest is dimmed.
 */
export function drawFigures(pen, figures, known) {
  pen.save();
  if (figures.length > CROWD) drawCrowd(pen, figures);
  else {
    const { agents = [], others = [] } = Object.groupBy(figures, ({ entity }) => (entity.agent ? "agents" : "others"));
    for (const figure of others) drawFigure(pen, figure, known?.has(figure.entity.id) === false ? 0.45 : 1);
    for (const figure of agents) drawFigure(pen, figure, 1);
  }
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure[]} figures
 */
function drawCrowd(pen, figures) {
  for (const [plan, group] of Map.groupBy(figures, ({ entity, look }) => entity.plan ?? look)) {
    pen.fillStyle = typeof plan === "string" ? planColor(plan) : plan.color;
    for (const { x, y, radius } of group) {
      const size = Math.round(radius);
      pen.fillRect(Math.round(x - size / 2), Math.round(y - size / 2), size, size);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure} figure
 * @param {number} opacity
 */
function drawFigure(pen, figure, opacity) {
  const { entity, look, x, y, radius } = figure;
  pen.globalAlpha = entity.alive ? opacity : 0.35;
  if (entity.plan && entity.alive) {
    pen.beginPath();
    pen.arc(x, y, radius * 1.3 + 2, 0, 2 * Math.PI);
    [pen.strokeStyle, pen.lineWidth] = [planColor(entity.plan), 1.5];
    pen.stroke();
  }
  pen.beginPath();
  trace(pen, look, figure);
  pen.fillStyle = entity.alive ? look.color : INK.dim;
  pen.fill();

  const full = look.bar_max ? entity.props?.[look.bar_max] : 1;
  const share = look.bar ? entity.props?.[look.bar] / full : NaN;
  if (entity.alive && radius >= 5 && share < 1) {
    const [width, top] = [Math.max(20, radius * 2.4), y - radius * 1.3 - 9];
    pen.fillStyle = "#000a";
    pen.fillRect(x - width / 2, top, width, 3);
    pen.fillStyle = share < 0.3 ? INK.bad : INK.good;
    pen.fillRect(x - width / 2, top, width * Math.min(1, Math.max(0, share)), 3);
  }
}

/**
 * Writes each agent's plan by it, leaving out any that would cover another.
 * @param {CanvasRenderingContext2D} pen
 * @param {Figure[]} figures
 * @param {View["watched"]} watched
 */
export function drawPlans(pen, figures, watched) {
  const planning = figures.filter(({ entity }) => entity.plan && entity.alive);
  const first = planning.filter(({ entity }) => entity.id === watched?.agent);
  /** @type {{ x: number, y: number, width: number }[]} */
  const taken = [];
  for (const { entity, x, y: middle, radius } of planning.length > MOST_LABELS ? first : [...first, ...planning]) {
    const plan = entity.plan ?? "";
    const act = entity.id === watched?.agent && watched.act !== plan && watched.act;
    const text = act ? `${plan} › ${act}` : plan;
    const [width, y] = [pen.measureText(text).width + 12, middle - radius * 1.3 - 22];
    if (taken.some((it) => Math.abs(it.y - y) < 18 && Math.abs(it.x - x) < (it.width + width) / 2)) continue;
    taken.push({ x, y, width });
    drawTag(pen, text, x, y, planColor(plan));
  }
}

/**
 * Text on a dark plate, centred on a point.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} color
 */
export function drawTag(pen, text, x, y, color) {
  const width = pen.measureText(text).width;
  pen.beginPath();
  pen.roundRect(x - width / 2 - 5, y - 8, width + 10, 16, 4);
  pen.fillStyle = "#0b0e13cc";
  pen.fill();
  pen.fillStyle = color;
  pen.fillText(text, x - width / 2, y + 0.5);
}
