// The right-hand column, which shows one panel at a time.

import { h } from "../dom.js";

/** @type {Map<string, { button: HTMLElement, panel: HTMLElement }>} */
const tabs = new Map();

/**
 * @param {Record<string, HTMLElement>} panels By name. The first is shown, and one that is hidden has no tab until it is offered.
 * @returns {HTMLElement}
 */
export function tabColumn(panels) {
  const list = h("div", { role: "tablist" });
  for (const [name, panel] of Object.entries(panels)) {
    const title = name[0].toUpperCase() + name.slice(1);
    const button = h("button", { role: "tab", hidden: panel.hidden, onclick: () => showTab(name) }, title);
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-label", title);
    list.append(button);
    tabs.set(name, { button, panel });
  }
  showTab(Object.keys(panels)[0]);
  return h("aside", { id: "side" }, list, Object.values(panels));
}

/**
 * Shows or hides a tab that only some planners have. It takes the place of the first when it turns up.
 * @param {string} name
 * @param {boolean} isOffered
 */
export function offerTab(name, isOffered) {
  const [tab, [[first, { panel: firstPanel }]]] = [tabs.get(name), tabs];
  if (!tab || tab.button.hidden !== isOffered) return;
  tab.button.hidden = !isOffered;
  if (isOffered && !firstPanel.hidden) showTab(name);
  else if (!isOffered && !tab.panel.hidden) showTab(first);
}

/** @param {string} name */
export function showTab(name) {
  for (const [other, { button, panel }] of tabs) {
    button.setAttribute("aria-selected", String(other === name));
    panel.hidden = other !== name;
  }
}
