// How values, times and entities are written.

import { short } from "../dom.js";
import { state } from "../state.js";

/**
 * @param {unknown} value
 * @returns {string}
 */
export function show(value) {
  if (typeof value === "number") return short(value);
  if (Array.isArray(value)) return `(${value.map(show).join(", ")})`;
  if (value === null || value === undefined) return "unknown";
  return typeof value === "object" ? pairs(value) : String(value);
}

/**
 * @param {object} fields
 * @returns {string}
 */
export function pairs(fields) {
  return Object.entries(fields)
    .map(([name, value]) => `${name} ${show(value)}`)
    .join(" · ");
}

/**
 * A script's reason or outcome, such as `best_score`, as words.
 * @param {unknown} code
 */
export function spoken(code) {
  return String(code).replaceAll("_", " ");
}

/**
 * Such as 1:05.2.
 * @param {number} time_s
 */
export function clock(time_s) {
  const tenths = Math.round(time_s * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {number} number */
export function signed(number) {
  return `${number < 0 ? "−" : "+"}${short(Math.abs(number))}`;
}

/**
 * Such as "wolf 12".
 * @param {number} id
 */
export function entityName(id) {
  /** @param {{ id?: number }} it */
  const isIt = (it) => it.id === id;
  return `${(state.view?.watched?.memory.find(isIt) ?? state.view?.entities.find(isIt))?.kind ?? "entity"} ${id}`;
}

/**
 * Such as "1 run" and "2 runs".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
