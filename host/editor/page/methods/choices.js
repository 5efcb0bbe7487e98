// What may go in a field, and what a new one starts as.

/** @import { Spot } from "./spot.js" */
/** @import { Field } from "./store.js" */

import { child, children, isOperand, own, root, spotAt, valueOf } from "./spot.js";
import { store } from "./store.js";

/**
 * @param {Spot} spot
 * @returns {string[] | undefined} Nothing if anything may be typed.
 */
export function optionsFor(spot) {
  const { field, parent } = spot;
  const { names, inputs, tunables } = store.form;
  if (field.type === "choice") return field.options;
  if (field.from === "nodes" && spot.keys[3] === "transitions") {
    return valueOf(spotAt([...spot.keys.slice(0, 3), "children"]).node);
  }
  if (field.type === "name") return names[field.from ?? ""] ?? [];
  if (field.type === "path") return field.tunable ? Object.keys(tunables) : numberPaths(root());
  if (field.type === "value") {
    const options = own(inputs, parent?.node?.entries?.input?.value)?.options;
    return options?.length ? options : undefined;
  }
  if (field.type !== "input") return undefined;
  const map = parent?.parent?.field;
  const compared = parent && isOperand(parent.field) && own(inputs, parent.parent?.node?.entries?.input?.value);
  return Object.keys(inputs).filter((name) => {
    if (compared && !canCompare(compared.sort, inputs[name].sort, parent.field)) return false;
    if (name.startsWith("truth.") && !field.truth) return false;
    if (name.split(".")[0] === "target" && isTargetless(spot)) return false;
    return map?.compile !== "considerations" || ["number", "boolean"].includes(inputs[name].sort);
  });
}

/**
 * @param {Spot | undefined} spot
 * @returns {boolean}
 */
function isTargetless(spot) {
  return spot !== undefined && (spot.field.targetless || isTargetless(spot.parent));
}

/**
 * @param {string} sort The condition's input.
 * @param {string} other
 * @param {Field} test
 */
function canCompare(sort, other, test) {
  if (test.type === "number") return ["number", "value"].includes(other);
  if (other === "list") return false;
  if (sort === "position" || other === "position") return sort === other;
  const both = [sort, other];
  return (
    sort === other ||
    sort === "list" ||
    both.includes("value") ||
    (both.includes("entity") && !both.includes("boolean"))
  );
}

/**
 * An input in place of a plain value, or the other way round.
 * @param {Spot} spot
 */
export function otherOperand(spot) {
  if (spot.node?.entries) return starter(spot);
  const first = spot.parent?.node?.entries?.input?.value;
  const options = optionsFor(child(spot, "input")) ?? [];
  return { input: options.find((it) => it !== first && it.startsWith("self.")) ?? options[0] };
}

/**
 * @param {Spot} spot
 * @returns {string[]}
 */
function numberPaths(spot) {
  if (typeof spot.node?.value === "number") return [spot.path];
  return spot.node?.entries ? children(spot).flatMap(numberPaths) : [];
}

/**
 * Whether a new record is to begin with it. A condition can do without its `input`, but a new one has nothing else.
 * @param {Field} field
 * @param {string} key
 */
export function isRequired({ type, optional, min, default: preset }, key) {
  if (key === "input") return true;
  if (optional || type === "map" || type === "record") return false;
  return type === "list" ? (min ?? 0) > 0 : preset === null;
}

/**
 * The least that can stand at a spot.
 * @param {Spot} spot
 * @param {Record<string, any>} [chosen] Some of a record's fields.
 * @returns {any}
 */
export function starter(spot, chosen = {}) {
  const { type, min, max, fields } = spot.field;
  if (type === "list") return Array.from({ length: min || 1 }, (_, position) => starter(child(spot, position)));
  if (spot.field.nests) return { first: starter(child(spot, "first")) };
  if (type === "map") return {};
  if (type === "boolean") return true;
  if (type === "number" || type === "integer") return Math.min(Math.max(1, min ?? -Infinity), max ?? Infinity);
  if (type !== "record") return optionsFor(spot)?.[0] ?? (type === "value" ? testOf(spot.parent).is : undefined) ?? "";

  const required = Object.keys(fields).filter((key) => isRequired(fields[key], key));
  const record = { ...Object.fromEntries(required.map((key) => [key, starter(child(spot, key))])), ...chosen };
  // Numbers beside a PATH are values for it, so they start at what it is.
  const path = required.find((key) => fields[key].type === "path");
  for (const key of path ? required.filter((key) => fields[key].type === "number") : []) {
    record[key] = valueOf(spotAt(record[path ?? ""].split(".")).node);
  }
  return spot.parent?.field.compile === "conditions" ? { ...record, ...firstTest(record.input) } : record;
}

/** @param {Spot | undefined} condition */
const testOf = (condition) => ({ is: 0, ...firstTest(condition?.node?.entries?.input?.value) });

/**
 * A condition has to test something, in a way that suits its input.
 * @param {string} name
 */
function firstTest(name) {
  const { sort, options } = own(store.form.inputs, name) ?? { sort: "number", options: [] };
  if (sort === "number") return { above: 0 };
  if (sort === "entity") return { is: { input: "self.id" } };
  if (sort === "position") return { is: { input: "self.home" } };
  return sort === "list" ? { has: "" } : { is: sort === "boolean" ? true : (options[0] ?? "") };
}

/**
 * The record around a field, if it has to change together with it.
 * @param {Spot} spot
 * @param {any} value
 * @returns {Record<string, any> | undefined}
 */
export function alongWith({ field, node, parent }, value) {
  const { inputs } = store.form;
  if (field.type === "input" && parent?.parent?.field.compile === "conditions") {
    const isAlike = inputs[value].sort === inputs[node?.value]?.sort && inputs[value].sort !== "text";
    const groups = children(parent).filter((it) => it.field.nests && it.node);
    const kept = Object.fromEntries(groups.map((it) => [it.keys.at(-1), valueOf(it.node)]));
    return isAlike ? undefined : { input: value, ...firstTest(value), ...kept };
  }
  if (field.from !== "curves" || !parent) return undefined;
  const [needed, spare] = [value, node?.value].map((curve) => own(store.declarations.curves, curve)?.needs);
  if (needed === spare) return undefined;
  const record = { ...valueOf(parent.node), curve: value };
  if (spare) delete record[spare];
  if (needed) {
    const given = starter(child(parent, needed));
    record[needed] = Array.isArray(given?.[0]) ? [0, 0.5, 1].map((x) => [x, x]) : given;
  }
  return record;
}
