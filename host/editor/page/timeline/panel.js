// The timeline: what the watched agent has done, and a way back to any moment of it.

/** @import { View } from "../state.js" */
/** @import { Scale } from "./chart.js" */

import { h } from "../dom.js";
import { INK } from "../shell/colors.js";
import { wish } from "../shell/feed.js";
import { onKey } from "../shell/keys.js";
import { Surface } from "../shell/surface.js";
import { showTab } from "../shell/tabs.js";
import { goLive, scrub, step } from "../shell/transport.js";
import { clock } from "../shell/words.js";
import { on, state } from "../state.js";
import { GUTTER_PX, detailsAt, drawChart } from "./chart.js";
import { Lanes } from "./lanes.js";
import { momentButtons } from "./moment.js";

const SPANS_S = { least: 2, brief: 20, usual: 60, most: 3600 };
/** The share of the width that is kept clear on either side of the playhead. */
const EDGE = 0.06;

const surface = new Surface("Plans, Acts, Operates, Reviews and changes over time", draw);
let lanes = new Lanes([], undefined);
/** @type {Scale} */
const stretch = { from_s: 0, px_per_s: 1, earliest_s: 0, latest_s: 0 };
/** As the wheel has set it. */
let span_s = /** @type {number | undefined} */ (undefined);
let isDragging = false;
/** Where a Shift-drag began. */
let anchor_s = /** @type {number | undefined} */ (undefined);

const spanOf = (/** @type {View} */ view) =>
  span_s ?? Math.min(SPANS_S.usual, Math.max(SPANS_S.brief, (view.duration ?? Infinity) / 4));

/** @returns {HTMLElement} */
export function timeline() {
  const [now, whole] = [h("strong", { role: "timer" }), h("span", { class: "dim" })];
  const scrubber = h("input", { class: "scrubber grow", type: "range", step: "any", "aria-label": "Moment shown" });
  // The slider rounds its greatest value, which must still mean the present.
  scrubber.oninput = () =>
    scrub(scrubber.valueAsNumber > Number(scrubber.max) - 1e-3 ? Infinity : scrubber.valueAsNumber);
  const live = h("button", { class: "live", title: "Show the present (L)", onclick: goLive });

  on("view", () => {
    const view = /** @type {View} */ (state.view);
    const isLive = wish.at === undefined;
    now.textContent = clock(view.time);
    whole.textContent = view.duration ? ` / ${clock(view.duration).slice(0, -2)}` : "";
    Object.assign(scrubber, { min: view.earliest, max: view.latest, value: wish.at ?? view.latest });
    if (live.ariaPressed !== String(isLive)) live.textContent = isLive ? "Live" : "Back to live";
    live.ariaPressed = String(isLive);

    const { watched } = view;
    if (lanes.log !== state.log || lanes.agent !== watched?.agent) lanes = new Lanes(state.log, watched?.agent);
    lanes.catchUp();
    // A long log comes in steps, and what is missing can be told only once it is all here.
    if (watched && view.time === view.latest && !view.log.length) lanes.assume(watched);
    surface.redraw();
  });

  listen(surface.canvas);
  onKey("arrowleft", ({ shiftKey }) => step(shiftKey ? -10 : -1));
  onKey("arrowright", ({ shiftKey }) => step(shiftKey ? 10 : 1));
  onKey("l", goLive);
  const top = h(
    "div",
    { class: "row" },
    h("span", { class: "clock num" }, now, whole),
    scrubber,
    momentButtons(),
    live,
  );
  return h("section", { id: "timeline", "aria-label": "Timeline" }, top, surface.canvas);
}

/** @param {HTMLCanvasElement} canvas */
function listen(canvas) {
  const timeAt = (/** @type {PointerEvent} */ event) => stretch.from_s + (event.offsetX - GUTTER_PX) / stretch.px_per_s;
  const drag = (/** @type {PointerEvent} */ event) => {
    if (!isDragging) return;
    scrub(timeAt(event));
    if (anchor_s === undefined) return;
    const ends = [anchor_s, timeAt(event)].map(
      (end) => Math.round(10 * Math.min(stretch.latest_s, Math.max(0, end))) / 10,
    );
    state.marked = ends[0] === ends[1] ? null : { from_s: Math.min(...ends), to_s: Math.max(...ends) };
    if (state.marked) showTab("evaluate");
  };
  canvas.addEventListener("pointerdown", (event) => {
    isDragging = event.button === 0 && event.offsetX >= GUTTER_PX;
    [anchor_s, state.marked] = [event.shiftKey ? timeAt(event) : undefined, null];
    canvas.setPointerCapture(event.pointerId);
    drag(event);
  });
  canvas.addEventListener("pointermove", drag);
  canvas.addEventListener("lostpointercapture", () => (isDragging = false));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (!state.view) return;
      const [before_s, { time }] = [spanOf(state.view), state.view];
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      span_s = Math.min(SPANS_S.most, Math.max(SPANS_S.least, before_s * Math.exp(pixels * 0.002)));
      stretch.from_s = time - ((time - stretch.from_s) * span_s) / before_s;
      surface.redraw();
    },
    { passive: false },
  );
}

/** @param {CanvasRenderingContext2D} pen */
function draw(pen) {
  const { view } = state;
  const time_s = wish.at ?? view?.time ?? 0;
  const shown_s = view ? spanOf(view) : SPANS_S.usual;
  // The lanes hold still under a drag, and otherwise move only to keep the playhead in sight.
  const from_s = Math.min(time_s - shown_s * EDGE, Math.max(stretch.from_s, time_s - shown_s * (1 - EDGE)));
  if (!isDragging) stretch.from_s = Math.max(0, from_s);
  stretch.px_per_s = Math.max(1, surface.width - GUTTER_PX) / shown_s;
  [stretch.earliest_s, stretch.latest_s] = [view?.earliest ?? 0, view?.latest ?? 0];
  drawChart(pen, surface, lanes, stretch, { time_s, color: wish.at === undefined ? INK.text : INK.warn });
  if (state.marked) {
    const { from_s, to_s } = state.marked;
    pen.fillStyle = `${INK.warn}30`;
    pen.fillRect(
      GUTTER_PX + (from_s - stretch.from_s) * stretch.px_per_s,
      0,
      (to_s - from_s) * stretch.px_per_s,
      surface.height,
    );
  }
  surface.tell(!isDragging && surface.pointer && detailsAt(lanes, stretch, surface.pointer));
}
