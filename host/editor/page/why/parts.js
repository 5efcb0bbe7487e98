// What the sections of the reasons are made of.

/** @import { Child } from "../dom.js" */

import { h } from "../dom.js";
import { isLocked } from "../shell/agent.js";

/** @typedef {Record<string, any>} Watched An agent's inspection. */

/**
 * One stage of the loop.
 * @param {string} title
 * @param {Child} aside What goes beside the title.
 * @param {...Child} body
 */
export function stage(title, aside, ...body) {
  const head = h("div", { class: "head row" }, h("h3", null, title), aside);
  return h("section", { class: "section", "data-key": title, "aria-label": title }, head, body);
}

/** @param {...Child} text */
export function note(...text) {
  return h("span", { class: "note dim grow clip num" }, text);
}

/**
 * A bar of parts laid end to end.
 * @param {{ size: number, color: string, title?: string }[]} parts
 * @param {number} full
 */
export function meter(parts, full) {
  const slices = parts.map(({ size, color, title }) => {
    const percent = Math.min(100, Math.max(0, (100 * size) / full || 0));
    return h("i", { title, style: `width: ${percent.toFixed(1)}%; background: ${color}` });
  });
  return h("span", { class: "meter" }, slices);
}

/**
 * A button that changes the agent.
 * @param {string} text
 * @param {string} title It must change whenever the action does.
 * @param {() => void} onclick
 */
export function action(text, title, onclick) {
  return h("button", { class: "action", "data-key": title, title, disabled: isLocked(), onclick }, text);
}

/** @type {Map<string, unknown[]>} */
const orders = new Map();

/**
 * Keeps a list in its last order while it is being pointed at or typed in, so that a row does not slip away.
 * @template Row
 * @param {string} title Its section's.
 * @param {Row[]} rows
 * @param {(row: Row) => unknown} keyOf
 * @returns {Row[]}
 */
export function steady(title, rows, keyOf) {
  const isInUse = document.querySelector(`#why [data-key="${title}"]:is(:hover, :has(input:focus))`);
  const last = (isInUse && orders.get(title)) || [];
  const place = (/** @type {Row} */ row) => (last.includes(keyOf(row)) ? last.indexOf(keyOf(row)) : last.length);
  const ordered = rows.toSorted((a, b) => place(a) - place(b));
  orders.set(title, ordered.map(keyOf));
  return ordered;
}
