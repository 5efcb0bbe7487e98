// Choosing the nodes, Acts and Operates that stop the game.

/** @import { View } from "../state.js" */

import { h } from "../dom.js";
import { call } from "../link.js";
import { currentGame, keysAt } from "../shell/agent.js";
import { patch } from "../shell/patch.js";
import { attempt } from "../shell/toast.js";
import { on, state } from "../state.js";

/** @typedef {View["breakpoints"][number]} Breakpoint */

export const STAGE_NAMES = { plan: "node", act: "Act", operate: "Operate" };

let isForEveryAgent = false;

/**
 * @param {Breakpoint["stage"]} stage
 * @returns {string[]}
 */
export function namesOf(stage) {
  if (stage === "plan") return keysAt("plan.nodes");
  if (stage === "operate") return Object.keys(currentGame()?.operates ?? {});
  const { minds = {}, games = {} } = state.project ?? {};
  const own = minds[state.view?.watched?.mind];
  const playing = own ? [own] : Object.values(minds).filter(({ game }) => games[game] === currentGame());
  return [...new Set(playing.flatMap(({ acts }) => acts))];
}

/** @param {Breakpoint[]} list */
export function setBreakpoints(list) {
  // A second click may come before the next view does.
  if (state.view) state.view.breakpoints = list;
  return attempt(call("breakpoints", { list }));
}

/**
 * A dot that sets or clears a breakpoint, as in a debugger's gutter.
 * @param {Breakpoint["stage"]} stage
 * @param {string} name
 * @param {string} [text]
 */
export function breakDot(stage, name, text) {
  /** @param {Breakpoint} it */
  const isThis = (it) =>
    it.stage === stage && it.name === name && [null, state.view?.watched?.agent].includes(it.agent);
  const onclick = () => {
    const list = state.view?.breakpoints ?? [];
    const agent = isForEveryAgent ? null : (state.view?.watched?.agent ?? null);
    setBreakpoints(list.some(isThis) ? list.filter((it) => !isThis(it)) : [...list, { stage, name, agent }]);
  };
  const label = `Break on ${name === "*" ? `any ${STAGE_NAMES[stage]}` : `the ${STAGE_NAMES[stage]} ${name}`}`;
  const isSet = String(Boolean(state.view?.breakpoints.some(isThis)));
  const attributes = { class: "break", "data-key": label, "aria-label": label, title: label, "aria-pressed": isSet };
  return h("button", { ...attributes, onclick }, text);
}

/** @returns {HTMLElement} */
export function breakpointsMenu() {
  const count = h("span", { class: "chip bad num", hidden: true });
  const sheet = h("div", { id: "breakpoints", popover: true });
  const update = () => {
    const list = state.view?.breakpoints ?? [];
    Object.assign(count, { hidden: !list.length, textContent: list.length });
    if (sheet.matches(":popover-open")) patch(sheet, choices(list));
  };
  on("view", update);
  sheet.addEventListener("toggle", update);
  return h("div", null, h("button", { popovertarget: "breakpoints" }, "Breakpoints ", count), sheet);
}

/** @param {Breakpoint[]} list */
function choices(list) {
  const everyone = h("input", { type: "checkbox", onchange: () => (isForEveryAgent = !isForEveryAgent) });
  /** @param {Breakpoint["stage"]} stage */
  const column = (stage) =>
    h(
      "div",
      null,
      h("h3", null, `${STAGE_NAMES[stage]}s`),
      breakDot(stage, "*", "any"),
      namesOf(stage).map((name) => breakDot(stage, name, name)),
    );
  /** @param {Breakpoint} it */
  const row = (it) => {
    const key = JSON.stringify(it);
    const clear = () => setBreakpoints(state.view?.breakpoints.filter((other) => JSON.stringify(other) !== key) ?? []);
    return h(
      "div",
      { class: "row", "data-key": key },
      h("span", { class: "grow clip" }, `${STAGE_NAMES[it.stage]} ${it.name === "*" ? "(any)" : it.name}`),
      h("span", { class: "dim" }, it.agent === null ? "every agent" : `agent ${it.agent}`),
      h("button", { class: "quiet", onclick: clear }, "Clear"),
    );
  };
  return [
    h("p", { class: "dim" }, "The game stops just before one starts, for you to allow, refuse or replace it."),
    h("div", { class: "columns" }, namesOf("plan").length > 0 && column("plan"), column("act"), column("operate")),
    h("label", { class: "row" }, everyone, "New ones stop every agent, not only the watched one"),
    list.length > 0 && h("div", { class: "set" }, list.map(row)),
  ];
}
