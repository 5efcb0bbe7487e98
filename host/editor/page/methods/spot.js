// A place in a mind: what is declared there, what is set there, and how to change it.

/** @import { Field, Node } from "./store.js" */

import { short } from "../dom.js";
import { change, store } from "./store.js";

/**
 * @typedef {object} Spot
 * @property {(string | number)[]} keys
 * @property {string} path Its keys with dots between, list positions included.
 * @property {Field} field
 * @property {Node} [node] Missing for an optional field that is left out.
 * @property {Spot} [parent]
 */

/** @returns {Spot} */
export function root() {
  return { keys: [], path: "", field: store.declarations.field, node: store.form.tree };
}

/**
 * @param {Spot} parent
 * @param {string | number} key
 * @returns {Spot}
 */
export function child(parent, key) {
  const keys = [...parent.keys, key];
  const entry = parent.field.nests ? parent.parent?.field : parent.field.of;
  const field = entry ?? parent.field.fields[key] ?? parent.field;
  const node = typeof key === "number" ? parent.node?.items?.[key] : own(parent.node?.entries, key);
  return { keys, path: keys.join("."), field, node, parent };
}

/**
 * A designer may well call something `constructor`.
 * @template Item
 * @param {Record<string, Item> | undefined} table
 * @param {string} key
 */
export function own(table, key) {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

/**
 * As it is now. Listeners outlive the form that they were made from.
 * @param {(string | number)[]} keys
 */
export const spotAt = (keys) => keys.reduce(child, root());

/** @param {string} path */
export const writtenAt = (path) => path.split(".").reduce((value, key) => value?.[key], store.declarations.written);

/**
 * A record's plain fields as declared and then its tables; a map's entries as written.
 * @param {Spot} spot
 * @returns {Spot[]}
 */
export function children(spot) {
  if (spot.node?.items) return spot.node.items.map((_, position) => child(spot, position));
  if (!spot.node?.entries) return [];
  const isMap = spot.field.type === "map";
  const all = Object.keys(isMap ? spot.node.entries : spot.field.fields).map((key) => child(spot, key));
  if (isMap) return all.sort((a, b) => (a.node?.line || 1e9) - (b.node?.line || 1e9));
  const rank = (/** @type {Spot} */ { field }) => (field.from === "planners" ? -1 : Number(isTable(field)));
  return all.sort((a, b) => rank(a) - rank(b) || a.field.order - b.field.order);
}

/**
 * Whether it needs more than one row.
 * @param {Field} field
 */
export function isTable({ type, of }) {
  return type === "map" || type === "record" || (type === "list" && ["map", "record", "list"].includes(of?.type ?? ""));
}

/**
 * Whether it holds a plain value, or else a table that names an input.
 * @param {Field} field
 */
export function isOperand({ type, fields }) {
  return type !== "record" && Object.hasOwn(fields, "input");
}

/**
 * Whether anyone has set it, or anything in it.
 * @param {Node | undefined} node
 * @returns {boolean}
 */
export function isSet(node) {
  return node !== undefined && (node.layer !== "default" || Object.values(node.entries ?? {}).some(isSet));
}

/**
 * @param {Node | undefined} node
 * @returns {any}
 */
export function valueOf(node) {
  if (!node?.entries) return node?.items?.map(valueOf) ?? node?.value ?? null;
  return Object.fromEntries(Object.entries(node.entries).map(([key, item]) => [key, valueOf(item)]));
}

/**
 * As a designer would write it, without defaults.
 * @param {Node | undefined} node
 * @returns {any}
 */
export function statedOf(node) {
  if (!node?.entries) return node?.items?.map(statedOf) ?? node?.value ?? null;
  const stated = Object.entries(node.entries).filter(([, item]) => isSet(item));
  return Object.fromEntries(stated.map(([key, item]) => [key, statedOf(item)]));
}

/**
 * The values that add a copy of an entry. The PATHs in it lead into the copy, which can be tuned as the original can.
 * @param {Spot} original
 * @param {string} path
 * @returns {Record<string, any>}
 */
export function copyOf(original, path) {
  const isInside = (/** @type {unknown} */ it) => typeof it === "string" && it.startsWith(`${original.path}.`);
  /** @type {(key: string, it: any) => any} */
  const moved = (_, it) => (isInside(it) ? path + it.slice(original.path.length) : it);
  const copied = (/** @type {unknown} */ value) => JSON.parse(JSON.stringify(value), moved);
  /** @type {{ path: string }[]} */
  const tunable = statedOf(spotAt(["evaluate", "tunable"]).node) ?? [];
  const own = tunable.filter((it) => isInside(it.path));
  return {
    [path]: copied(statedOf(original.node)),
    ...(own.length && { "evaluate.tunable": [...tunable, ...copied(own)] }),
  };
}

/**
 * @param {(string | number)[]} keys
 * @param {any} value Null takes it away.
 * @param {string} [gesture]
 */
export function set(keys, value, gesture) {
  // No PATH reaches into a list, so the outermost one is set whole.
  const depth = keys.findIndex((key) => typeof key === "number");
  if (depth < 0) return change({ [keys.join(".")]: value }, gesture);
  const list = valueOf(spotAt(keys.slice(0, depth)).node);
  const [holder, last] = [keys.slice(depth, -1).reduce((table, key) => table[key], list), keys[keys.length - 1]];
  if (value !== null) holder[last] = value;
  else if (Array.isArray(holder)) holder.splice(Number(last), 1);
  else delete holder[last];
  return change({ [keys.slice(0, depth).join(".")]: list }, gesture);
}

/**
 * A value in a few characters.
 * @param {any} value
 * @returns {string}
 */
export function brief(value) {
  if (value === null || value === undefined) return "nothing";
  if (typeof value !== "object") return typeof value === "number" ? short(value) : String(value);
  const parts = Object.entries(value).map(([key, item]) => (Array.isArray(value) ? "" : `${key} `) + brief(item));
  return `{ ${parts.join(", ")} }`;
}
