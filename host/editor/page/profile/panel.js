// Where the host's time goes. It is measured only while this panel is in view.

import { h, short } from "../dom.js";
import { call } from "../link.js";
import { patch } from "../shell/patch.js";

/** @typedef {{ name: string, ms: number }} Cost */
/** @typedef {{ mind: string, ms: number, turns: number, dozes: number, samples: number, modules: Cost[], methods: Cost[], lines: Cost[] }} Mind */
/** @typedef {{ ticks: number, tick_ms: number, frame_ms: number, minds: Mind[] }} Profile */

const REFRESH_MS = 500;
const ROWS = 8;
/** With fewer, the shares are mostly luck. */
const ENOUGH_SAMPLES = 200;

/** @returns {HTMLElement} */
export function profilePanel() {
  const report = h("div");
  const again = h("button", { onclick: () => refresh(true) }, "Start again");
  const panel = h(
    "div",
    { id: "profile" },
    h("header", { class: "row" }, h("h2", { class: "grow" }, "The mean tick"), again),
    report,
  );
  let isOn = false;

  /** @param {boolean} afresh */
  async function refresh(afresh) {
    if (panel.hidden && !isOn) return;
    // A game that is stopped at a breakpoint, or has gone, is asked again in a moment.
    await call("profile", { on: !panel.hidden, afresh }).then(
      (/** @type {Profile | null} */ profile) => {
        isOn = profile !== null;
        patch(
          report,
          profile?.minds.length ? describe(profile) : h("p", { class: "empty" }, "Waiting for an agent to think."),
        );
      },
      () => {},
    );
  }
  setInterval(() => refresh(false), REFRESH_MS);
  return panel;
}

/** @param {number} ms */
const time = (ms) => (ms < 0.1 ? `${short(ms * 1000)} µs` : `${short(ms)} ms`);

/** @param {Profile} profile */
function describe({ ticks, tick_ms, frame_ms, minds }) {
  const whole = `${time(tick_ms)} over ${ticks} ticks, of which ${time(frame_ms)} goes to taking in the frame.`;
  return [h("p", { class: "num" }, whole), minds.map(mindSection)];
}

/** @param {Mind} mind */
function mindSection({ mind, ms, turns, dozes, samples, modules, methods, lines }) {
  /** @param {Cost} cost */
  const row = (cost) =>
    h(
      "div",
      { class: "row cost num", style: `--share: ${(100 * cost.ms) / ms}%` },
      h("span", { class: "clip grow", title: cost.name }, cost.name),
      h("span", { class: "dim" }, time(cost.ms)),
      h("b", null, `${Math.round((100 * cost.ms) / ms)}%`),
    );
  /** @type {[string, Cost[]][]} */
  const lists = [
    ["By module", modules],
    ["By Method", methods],
    ["By line of script", lines],
  ];
  return h(
    "section",
    { "data-key": mind, "aria-label": `Mind ${mind}` },
    h("h2", { class: "clip" }, mind),
    h("p", { class: "dim num" }, `${time(ms)} a tick, for ${short(turns)} turns and ${short(dozes)} dozes`),
    samples < ENOUGH_SAMPLES && h("p", { class: "warn" }, "These shares are rough so far. Play for longer, or faster."),
    lists.map(([title, costs]) => costs.length > 0 && [h("h3", null, title), costs.slice(0, ROWS).map(row)]),
  );
}
