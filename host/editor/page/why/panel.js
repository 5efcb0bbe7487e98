// The reasons: the watched agent's loop, stage by stage.

/** @import { Watched } from "./parts.js" */

import { h } from "../dom.js";
import { exact } from "../ids.js";
import { hasGraph } from "../graph/outline.js";
import { marked, watch } from "../shell/agent.js";
import { field } from "../shell/controls.js";
import { wish } from "../shell/feed.js";
import { patch } from "../shell/patch.js";
import { clock, entityName, pairs, show } from "../shell/words.js";
import { on, state } from "../state.js";
import { actSection, expectSection } from "./act.js";
import { evaluateSection, reviewSection } from "./lessons.js";
import { memorySection } from "./memory.js";
import { metersSection } from "./meters.js";
import { pathSection } from "./path.js";
import { placesSection } from "./places.js";
import { planSection } from "./plan.js";

/** Numbers that change faster than this cannot be read. */
const UPDATE_MS = 90;

/** @returns {HTMLElement} */
export function whyPanel() {
  const panel = h("div", { id: "why" });
  let [isPressed, updated_ms] = [false, 0];
  const update = () => {
    // Nothing may move between a press and its release, or the click would miss.
    if (isPressed || panel.hidden) return;
    updated_ms = performance.now();
    const watched = state.view?.watched;
    patch(panel, watched ? loop(watched) : nobody());
  };
  on("view", () => performance.now() - updated_ms > UPDATE_MS && update());
  panel.addEventListener("pointerdown", ({ target }) => (isPressed = !(target instanceof HTMLSelectElement)));
  for (const name of ["pointerup", "pointercancel", "contextmenu", "blur"])
    addEventListener(name, () => (isPressed = false));
  panel.addEventListener("pointerout", ({ relatedTarget }) => {
    if (!(relatedTarget instanceof Element && relatedTarget.closest(".line"))) marked.pointed = undefined;
  });
  panel.addEventListener("click", update);
  return panel;
}

/** @param {number | ""} agent */
function chooser(agent) {
  const choose = (/** @type {string} */ text) => watch(text ? exact(text) : null);
  return h(
    "label",
    { class: "row dim" },
    "Agent",
    field("Watched agent", agent, choose, { type: "number", min: 0, step: 1 }),
  );
}

function nobody() {
  const chosen = state.view?.chosen ?? null;
  const absent =
    wish.at === undefined
      ? `Agent ${chosen} is not in the game now. Go back in the timeline, or choose another.`
      : "It was not there then, or its past is still being worked out.";
  const hint = chosen === null ? "Click an agent in the live view, or give its id." : absent;
  return h("div", { class: "empty" }, h("p", null, hint), chooser(""));
}

/** @param {Watched} watched */
function thought({ thought_at_s, dozed }) {
  if (thought_at_s > (state.view?.time ?? 0)) return "In mid-think. This is how it ends if all is allowed";
  return `Last thought at ${clock(thought_at_s)}${dozed ? ", and has had no cause to since" : ""}`;
}

/** @param {Watched} watched */
function loop(watched) {
  const { agent, mind, presets, alive } = watched;
  const props = state.view?.entities.find(({ id }) => id === agent)?.props ?? {};
  const facts = Object.entries(props).map(([name, value]) => h("span", null, `${name} `, h("b", null, show(value))));
  return [
    h(
      "header",
      null,
      h(
        "div",
        { class: "row" },
        h("h2", { class: "clip" }, entityName(agent)),
        h("span", { class: "chip dim clip", title: "Its mind and presets" }, [mind, ...presets].join(" · ")),
        !alive && h("span", { class: "chip bad" }, "dead"),
        wish.at !== undefined && h("span", { class: "chip warn num" }, `as at ${clock(state.view?.time ?? 0)}`),
        h("span", { class: "grow" }),
        chooser(agent),
      ),
      h("p", { class: "dim num", title: pairs(props) }, facts),
      h(
        "p",
        { class: "dim num" },
        thought(watched),
        Object.keys(watched.shown).length > 0 && ` · ${pairs(watched.shown)}`,
      ),
    ),
    h(
      "div",
      { class: "loop", "data-key": agent },
      memorySection(watched),
      metersSection(watched),
      hasGraph(watched) ? pathSection(watched) : planSection(watched),
      placesSection(watched),
      expectSection(watched),
      actSection(watched),
      reviewSection(),
      evaluateSection(watched),
    ),
  ];
}
