// The card that asks for a verdict on what a breakpoint has stopped.

/** @import { View } from "../state.js" */

import { fill, h } from "../dom.js";
import { exact, isId } from "../ids.js";
import { call } from "../link.js";
import { currentGame } from "../shell/agent.js";
import { menu } from "../shell/controls.js";
import { attempt } from "../shell/toast.js";
import { entityName, pairs } from "../shell/words.js";
import { on, state } from "../state.js";
import { STAGE_NAMES, namesOf, setBreakpoints } from "./breakpoints.js";

/** @typedef {NonNullable<View["held"]>} Held */
/** @typedef {{ element: HTMLElement, read: () => any }} Entry */

const NUMBER = { type: "number", step: "any" };

/** @returns {HTMLElement} */
export function heldCard() {
  const card = h("section", { id: "held", "aria-label": "Held by a breakpoint", hidden: true });
  let shown = "";
  on("view", () => {
    const held = state.view?.held;
    card.hidden = !held;
    // It is built once for each, so that what is being typed into it stays.
    if (held && JSON.stringify(held) !== shown) fill(card, question(held));
    shown = JSON.stringify(held);
  });
  return card;
}

/** @param {Held} held */
function question({ number, stage, proposal }) {
  /** @param {unknown} verdict */
  const rule = (verdict) => attempt(call("rule", { number, verdict }));
  const replacement = stage === "plan" ? undefined : stage === "act" ? actEntry(proposal) : operateEntry(proposal);
  /** @param {Event} event */
  const replace = (event) => {
    event.preventDefault();
    rule({ replace: { ...proposal, ...replacement?.read() } });
  };

  return [
    h("h3", null, `Breakpoint · ${entityName(proposal.agent)}`),
    h(
      "p",
      { class: "proposal" },
      `About to start the ${STAGE_NAMES[stage]} `,
      h("strong", null, proposal.name),
      isId(proposal.target) && ` on ${entityName(proposal.target)}`,
    ),
    proposal.args && h("p", { class: "dim" }, pairs(proposal.args)),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary", onclick: () => rule("allow") }, "Allow"),
      h("button", { onclick: () => rule({ refuse: { reason: "refused in the editor" } }) }, "Refuse"),
      h("span", { class: "grow" }),
      h("button", { class: "quiet", onclick: () => setBreakpoints([]) }, "Clear breakpoints and go on"),
    ),
    replacement && h("form", { onsubmit: replace }, replacement.element, h("button", null, "Replace")),
  ];
}

/**
 * @param {string} name
 * @param {HTMLElement | HTMLElement[]} control
 */
function labelled(name, control) {
  return h("label", null, h("span", { class: "dim" }, name), control);
}

/**
 * @param {{ agent: number, name: string, target: number | null }} proposal
 * @returns {Entry}
 */
function actEntry({ agent, name, target }) {
  const { watched } = state.view ?? {};
  /** @type {{ id?: number }[]} */
  const memory = watched?.agent === agent ? watched.memory : [];
  const ids = [...new Set([target, ...memory.map(({ id }) => id)])].filter(isId);
  const act = menu("Replacement", [...new Set([...namesOf("act"), name])], name, () => {});
  /** @type {[string, string][]} */
  const targets = ids.map((id) => [String(id), entityName(id)]);
  const aim = menu("Its target", [["", "no target"], ...targets], String(target ?? ""), () => {});
  return {
    element: h("div", null, labelled("Instead", act), labelled("on", aim)),
    read: () => ({ name: act.value, target: aim.value ? exact(aim.value) : null }),
  };
}

/**
 * @param {{ name: string, args: Record<string, any> }} proposal
 * @returns {Entry}
 */
function operateEntry({ name, args }) {
  const fields = h("div");
  /** @type {[string, Entry][]} */
  let entries = [];
  /** @param {string} chosen */
  const choose = (chosen) => {
    const declared = Object.entries(currentGame()?.operates[chosen]?.args ?? {});
    entries = declared.map(([key, slot]) => [key, argumentEntry(key, slot, args?.[key])]);
    fill(
      fields,
      entries.map(([, { element }]) => element),
    );
  };
  const operate = menu("Replacement", [...new Set([...namesOf("operate"), name])], name, choose);
  choose(name);
  const given = () => entries.map(([key, { read }]) => [key, read()]).filter(([, value]) => value !== undefined);
  return {
    element: h("div", null, labelled("Instead", operate), fields),
    read: () => ({ name: operate.value, args: Object.fromEntries(given()) }),
  };
}

/**
 * @param {string} key
 * @param {{ type: string, options: string[], optional: boolean, help: string }} slot
 * @param {any} value
 * @returns {Entry}
 */
function argumentEntry(key, { type, options, optional, help }, value) {
  const common = { required: !optional, title: help };
  if (type === "position") {
    const axes = ["x", "y", "z"].map((axis, nth) =>
      h("input", {
        ...NUMBER,
        ...common,
        "aria-label": `${key} ${axis}`,
        placeholder: axis,
        value: value?.[nth].toFixed(2),
      }),
    );
    const read = () => (axes.some((axis) => axis.value) ? axes.map((axis) => Number(axis.value)) : undefined);
    return { element: labelled(key, axes), read };
  }
  const choices = type === "boolean" ? ["true", "false"] : options;
  const control = choices.length
    ? menu(key, optional ? ["", ...choices] : choices, String(value ?? ""), () => {}, common)
    : h("input", { ...(type === "text" ? {} : NUMBER), ...common, value });
  const parse = type === "text" ? String : type === "boolean" ? JSON.parse : exact;
  return { element: labelled(key, control), read: () => (control.value ? parse(control.value) : undefined) };
}
