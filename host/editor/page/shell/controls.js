// Small controls that the shell's panels share.

import { h, svg } from "../dom.js";
import { currentMind, pickMind, state } from "../state.js";

const ICONS = {
  play: "M4 2.5v11l9.5-5.5z",
  pause: "M3.5 2.5h3.2v11H3.5zM9.3 2.5h3.2v11H9.3z",
  step: "M3 3v10l7.5-5zM11 3h2v10h-2z",
  back: "M13 3v10L5.5 8zM3 3h2v10H3z",
  restart: "M8 2a6 6 0 1 1-5.9 7h1.85A4.2 4.2 0 1 0 5.1 5L7 7H2V2l1.8 1.75A6 6 0 0 1 8 2z",
};

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {string} hint
 * @param {() => void} onclick
 * @param {Record<string, unknown>} [attributes]
 */
export function iconButton(name, label, hint, onclick, attributes) {
  const icon = svg("svg", { viewBox: "0 0 16 16", "data-key": name }, svg("path", { d: ICONS[name] }));
  return h("button", { class: "icon", "aria-label": label, title: hint, onclick, ...attributes }, icon);
}

/**
 * A drop-down list. It gives the focus up after a choice, so that the keys go on working.
 * @param {string} label
 * @param {(string | [value: string, text: string])[]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @param {Record<string, unknown>} [attributes]
 */
export function menu(label, options, chosen, choose, attributes) {
  const items = options.map((option) => {
    const [value, text] = Array.isArray(option) ? option : [option, option];
    return h("option", { value, selected: value === chosen }, text);
  });
  const select = h("select", { "aria-label": label, "data-key": label, ...attributes }, items);
  select.addEventListener("change", () => {
    choose(select.value);
    select.blur();
  });
  return select;
}

/**
 * A field that is applied on Enter or on leaving it.
 * @param {string} label
 * @param {string | number} value
 * @param {(text: string) => void} apply
 * @param {Record<string, unknown>} [attributes]
 */
export function field(label, value, apply, attributes) {
  const input = h("input", { "aria-label": label, "data-key": label, value, spellcheck: "false", ...attributes });
  input.addEventListener("change", () => input.reportValidity() && apply(input.value));
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Escape") input.value = input.defaultValue;
    if (!isComposing && (key === "Enter" || key === "Escape")) input.blur();
  });
  return input;
}

/** Names the mind that the tabs are on, and offers the others. */
export function mindMenu() {
  const choice = menu("Mind", Object.keys(state.project?.minds ?? {}), currentMind() ?? "", pickMind);
  return h("label", { class: "row mind" }, h("span", { class: "dim" }, "Mind"), choice);
}
