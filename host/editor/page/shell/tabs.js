// The right-hand column, which shows one panel at a time.

import { h } from "../dom.js";

/** @type {Map<string, { button: HTMLElement, panel: HTMLElement }>} */
const tabs = new Map();

/**
 * @param {Record<string, HTMLElement>} panels By name. The first is shown.
 * @returns {HTMLElement}
 */
export function tabColumn(panels) {
  const list = h("div", { role: "tablist" });
  for (const [name, panel] of Object.entries(panels)) {
    const title = name[0].toUpperCase() + name.slice(1);
    const button = h("button", { role: "tab", onclick: () => showTab(name) }, title);
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-label", title);
    list.append(button);
    tabs.set(name, { button, panel });
  }
  showTab(Object.keys(panels)[0]);
  return h("aside", { id: "side" }, list, Object.values(panels));
}

/** @param {string} name */
export function showTab(name) {
  for (const [other, { button, panel }] of tabs) {
    button.setAttribute("aria-selected", String(other === name));
    panel.hidden = other !== name;
  }
}
