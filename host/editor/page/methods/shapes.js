// Changes that take several fields at once: a node of another sort, and a condition's other test.

/** @import { Spot } from "./spot.js" */
/** @import { Slot } from "./store.js" */

import { state } from "../state.js";
import { starter } from "./choices.js";
import { child, own, spotAt, statedOf } from "./spot.js";
import { store } from "./store.js";

export const NODES = ["plan", "nodes"];
/** Any node may have these, though some types cannot do without them. */
const COMMON = ["timeout_s", "cooldown_s"];
const ORDERS = ["below", "at_most", "above", "at_least"];

/** @type {Record<string, any>} */
const FIRST_ARGUMENTS = { number: 1, boolean: true, position: { input: "self.home" }, entity: { input: "self.id" } };

const types = () => store.declarations.grammar?.types ?? {};

/** @param {string} type */
export const fieldsOf = (type) =>
  [types()[type]?.needs, types()[type]?.takes].flatMap((keys) => Object.values(keys ?? {}));

export const game = () => state.project?.games[state.project.minds[store.form.mind].game];

/** The other planners that a graph holds, under a field for each kind. */
export function guests() {
  return store.form.names.planners.flatMap((kind) => Object.keys(spotAt(["plan", kind]).node?.entries ?? {}));
}

/**
 * One that no node has.
 * @param {string} wanted
 * @param {string[]} [taken] Besides those.
 */
export function freeName(wanted, taken = []) {
  const isFree = (/** @type {string} */ name) => !own(spotAt(NODES).node?.entries, name) && !taken.includes(name);
  let name = wanted;
  for (let nth = 2; !isFree(name); nth++) name = `${wanted.replace(/_\d+$/, "")}_${nth}`;
  return name;
}

/**
 * Whether a field says what sort of node it is in.
 * @param {Spot} spot
 */
export function isShaping({ keys }) {
  const key = keys[NODES.length + 1];
  const isOfANode = keys.length === NODES.length + 2 && NODES.every((it, place) => keys[place] === it);
  const implies = Object.values(types()).some((it) => it.implied_by === key);
  return isOfANode && (key === "type" || (implies && key !== "children" && key !== "log"));
}

/**
 * The values that give a node this field. It loses those that belong to its old type, and gains all that the new one needs.
 * @param {string} name
 * @param {Record<string, any>} old
 * @param {string} key
 * @param {any} value
 * @returns {Record<string, any>} By PATH.
 */
export function reshaped(name, old, key, value) {
  const spot = child(spotAt(NODES), name);
  const type = key === "type" ? value : (Object.keys(types()).find((it) => types()[it].implied_by === key) ?? "");
  const [kept, others] = [[...COMMON, ...fieldsOf(type)], Object.keys(types()).flatMap(fieldsOf)];
  const node = Object.fromEntries(Object.entries(old).filter(([it]) => kept.includes(it) || !others.includes(it)));
  delete node.type;
  node[key] = value;
  node.children &&= node.children.slice(0, types()[type]?.most_children);

  /** @type {Record<string, any>} */
  const values = {};
  const placeholder = () => {
    const inner = freeName(`${name}_step`, [name]);
    values[[...NODES, inner].join(".")] = { wait_s: 1 };
    return inner;
  };
  const { inputs, names } = store.form;
  const firstKey = (/** @type {string} */ map) => {
    if (!names[map].length) values[`plan.${map}.${name}_done`] = {};
    return names[map][0] ?? `${name}_done`;
  };
  for (const need of Object.values(types()[type]?.needs ?? {}).filter((it) => node[it] === undefined)) {
    const { field } = child(spot, need);
    if (field.of?.from === "nodes") node[need] = [placeholder()];
    else if (field.of?.shorthand === "node") node[need] = { first: placeholder() };
    else if (field.keys) node[need] = { [firstKey(field.keys)]: true };
    else if (field.type === "input") node[need] = Object.keys(inputs).find((it) => inputs[it].sort === "text");
    else if (need === "planner") node[need] = guests()[0];
    else node[need] = field.from === "nodes" ? placeholder() : starter(child(spot, need));
  }
  const impliers = Object.values(types()).filter(({ implied_by = "" }) => node[implied_by] !== undefined);
  if (impliers.length === 1 && impliers[0] === types()[type]) delete node.type;
  const slots = slotsOf(node);
  if (slots) node.args = fitted(node.args ?? {}, slots);
  if (!Object.keys(node.args ?? {}).length) delete node.args;
  return { ...values, [spot.path]: node };
}

/**
 * The arguments that a leaf takes.
 * @param {Record<string, any>} node
 * @returns {Record<string, Slot> | undefined}
 */
function slotsOf({ operate, raise, task, set }) {
  if (set) return { to: { type: statedOf(spotAt(["plan", "params", set, "type"]).node) } };
  if (task) return store.declarations.grammar?.tasks[task]?.params ?? {};
  return (game()?.operates[operate] ?? game()?.signals[raise])?.args;
}

/**
 * @param {Record<string, any>} given
 * @param {Record<string, Slot>} slots
 */
function fitted(given, slots) {
  const needed = Object.entries(slots).filter(
    ([key, it]) => key in given || !(it.optional || it.default !== undefined),
  );
  const first = (/** @type {Slot} */ { type, options }) => options?.[0] ?? FIRST_ARGUMENTS[type] ?? "";
  return Object.fromEntries(needed.map(([key, slot]) => [key, given[key] ?? first(slot)]));
}

/**
 * The tests that could stand in this one's place.
 * @param {Spot} spot
 * @returns {string[]} None if it is no test.
 */
export function otherTests({ keys, node, parent }) {
  const [key, input] = [String(keys.at(-1)), own(store.form.inputs, parent?.node?.entries?.input?.value)];
  const all = [...(["number", "value"].includes(input?.sort ?? "") ? ORDERS : []), "is", "is_not"];
  const isTest = node && input && all.includes(key) && Object.hasOwn(parent?.field.fields ?? {}, "at_least");
  return isTest ? all.filter((it) => it === key || !own(parent?.node?.entries, it)) : [];
}

/**
 * Its condition, with another test in its place.
 * @param {Spot} spot
 * @param {string} test
 */
export function withTest({ keys, parent }, test) {
  const { [String(keys.at(-1))]: value, ...rest } = statedOf(parent?.node);
  return { ...rest, [test]: value };
}
