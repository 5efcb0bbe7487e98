// The live view: the game from above, with the watched agent's mind laid over it.

/** @import { View } from "../state.js" */
/** @import { Ghost } from "./beliefs.js" */
/** @import { Rect } from "./camera.js" */
/** @import { Figure } from "./figures.js" */

import { h } from "../dom.js";
import { marked, watch } from "../shell/agent.js";
import { INK } from "../shell/colors.js";
import { wish } from "../shell/feed.js";
import { onKey } from "../shell/keys.js";
import { patch } from "../shell/patch.js";
import { Surface } from "../shell/surface.js";
import { showTab } from "../shell/tabs.js";
import { clock } from "../shell/words.js";
import { on, state } from "../state.js";
import { drawBadges } from "./badges.js";
import { drawAims, drawGhosts, drawRing, placeGhosts } from "./beliefs.js";
import { Camera, around } from "./camera.js";
import { drawFigures, drawPlans, figureAt, placeFigures } from "./figures.js";
import { drawGround, drawWalls, scenery } from "./ground.js";
import { details, legend } from "./legend.js";
import { drawQuery, drawRoutes, pointDetails } from "./places.js";
import { drawHome, drawSenses } from "./reach.js";
import { drawZones, orders, zoneRects } from "./zones.js";

/** A press that moves less than this is a click. */
const DRAG_PX = 4;
/** Entities this far off the screen are fetched too, so that panning does not show an empty edge. */
const SPARE_PX = 120;
/** Following an agent from far off zooms in to this, in pixels to a metre. */
const FOLLOW_SCALE = 12;
const NEWS_S = 5;

const surface = new Surface("The game from above", draw);
const camera = new Camera(surface);
const tools = h("div", { class: "tools row" });
const status = h("div", { class: "status" });
const squads = h("ul", { class: "squads", "aria-label": "Orders" });
const key = h("div", { class: "legend" });

/** @type {"fit" | "follow" | "free"} */
let mode = "fit";
/** Everywhere that anything has been in this world, so that the fitted picture holds still. */
let extent = /** @type {Rect | undefined} */ (undefined);
let world = "";
let epoch = 0;
/** @type {Figure[]} */
let figures = [];
/** @type {Ghost[]} */
let ghosts = [];
/** @type {{ x: number, y: number, hasMoved: boolean } | undefined} */
let press;

/**
 * @param {HTMLElement} overlay
 * @returns {HTMLElement}
 */
export function liveView(overlay) {
  on("view", () => {
    const view = /** @type {View} */ (state.view);
    const shown = JSON.stringify([view.setup?.game, view.setup?.scene, view.setup?.agents]);
    if (shown !== world) [world, extent, mode] = [shown, undefined, "fit"];
    if (view.epoch !== epoch) [epoch, marked.picked] = [view.epoch, undefined];
    const ground = scenery().map(({ from, to }) => [...from, ...to]);
    extent = around([...ground, ...zoneRects(view.zones), ...[extent, view.bounds].filter((rect) => !!rect)]);
    surface.redraw();
  });
  listen(surface.canvas);
  onKey("f", fit);
  onKey("c", follow);
  return h("div", { id: "live" }, surface.canvas, status, squads, tools, key, overlay);
}

function fit() {
  [mode, extent] = ["fit", undefined];
}

function follow() {
  if (!state.view?.watched) return;
  mode = mode === "follow" ? "free" : "follow";
  if (camera.scale < FOLLOW_SCALE / 3) camera.scale = FOLLOW_SCALE;
}

/** @param {HTMLCanvasElement} canvas */
function listen(canvas) {
  canvas.addEventListener("pointerdown", ({ pointerId, button, offsetX, offsetY }) => {
    if (button > 1) return;
    canvas.setPointerCapture(pointerId);
    press = { x: offsetX, y: offsetY, hasMoved: false };
  });
  canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y }) => {
    if (!press || (!press.hasMoved && Math.hypot(x - press.x, y - press.y) < DRAG_PX)) return;
    camera.x -= (x - press.x) / camera.scale;
    camera.z -= (y - press.y) / camera.scale;
    [press, mode] = [{ x, y, hasMoved: true }, "free"];
  });
  canvas.addEventListener("pointerup", () => press?.hasMoved === false && select(pointedAt()));
  canvas.addEventListener("lostpointercapture", () => (press = undefined));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a trackpad comes as small steps with Ctrl held.
      camera.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
      if (mode === "fit") mode = "free";
      surface.redraw();
    },
    { passive: false },
  );
}

function pointedAt() {
  return figureAt([...figures, ...ghosts], surface.pointer);
}

/** @param {Figure | undefined} figure */
function select(figure) {
  marked.picked = figure?.entity.id;
  if (figure?.entity.agent) watch(figure.entity.id);
  else if (figure) showTab("why");
}

/** @param {CanvasRenderingContext2D} pen */
function draw(pen) {
  const { view } = state;
  const watched = view?.watched ?? null;
  if (mode === "fit" && extent) camera.fit(extent);
  if (mode === "follow" && watched) [camera.x, camera.z] = [watched.pos[0], watched.pos[2]];
  wish.rect = mode === "fit" ? undefined : camera.rect(SPARE_PX);
  drawGround(pen, camera, surface);
  if (!view) return;

  drawZones(pen, camera, view);
  drawRoutes(pen, camera, view);
  figures = placeFigures(view, camera);
  ghosts = watched ? placeGhosts(watched, camera, figures) : [];
  const body = figures.find(({ entity }) => entity.id === watched?.agent);
  if (body?.entity.alive) drawSenses(pen, camera, body.entity, view.walls);
  if (watched) drawHome(pen, camera, watched.home);
  drawWalls(pen, camera, view.walls);
  drawQuery(pen, camera);

  drawFigures(pen, figures, watched?.alive ? new Set(ghosts.map(({ entity }) => entity.id)) : undefined);
  drawGhosts(pen, ghosts);
  if (watched) drawAims(pen, camera, watched, ghosts);
  if (body) drawRing(pen, body, INK.text);
  if (camera.scale > 2) drawBadges(pen, view, figures, ghosts);

  const pointed = press?.hasMoved ? undefined : pointedAt();
  const ids = [pointed?.entity.id, marked.pointed, marked.picked];
  for (const figure of [...figures, ...ghosts]) if (ids.includes(figure.entity.id)) drawRing(pen, figure, INK.accent);
  drawPlans(pen, figures, watched);

  surface.canvas.style.cursor = press?.hasMoved ? "grabbing" : pointed ? "pointer" : "grab";
  surface.tell(pointed ? details(pointed.entity, view) : pointDetails(camera, surface.pointer));
  patch(key, legend(figures, view));
  patch(squads, orders(view));
  patch(status, standing(view));
  patch(
    tools,
    h("button", { "aria-pressed": String(mode === "fit"), title: "Show everything (F)", onclick: fit }, "Fit"),
    h(
      "button",
      {
        "aria-pressed": String(mode === "follow"),
        title: "Keep to the watched agent (C)",
        disabled: !watched,
        onclick: follow,
      },
      "Follow",
    ),
  );
}

/** @param {View} view */
function standing({ time, over, paused, held, total, entities }) {
  const isPast = wish.at !== undefined;
  const word = isPast
    ? `Looking back at ${clock(time)}`
    : held
      ? "At a breakpoint"
      : over
        ? "Run over"
        : paused && "Paused";
  const news = state.log.findLast((entry) => entry.event === "news" && entry.t <= time);
  const count = (/** @type {number} */ number) => number.toLocaleString("en");
  return [
    word && h("span", { class: `chip ${isPast || held ? "warn" : ""}` }, word),
    !total && h("span", { class: "dim" }, "The game has sent no entities yet."),
    total > 1000 && h("span", { class: "chip num" }, `${count(entities.length)} of ${count(total)} entities`),
    news && time - news.t < NEWS_S && h("span", { class: "news clip" }, news.text),
  ];
}
