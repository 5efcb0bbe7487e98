// Changes the shape of a graph. Each is one edit, which one Undo takes back.

/** @import { Branch, Outline } from "./outline.js" */

import { NODES, fieldsOf, freeName, reshaped } from "../methods/shapes.js";
import { copyOf, spotAt, statedOf } from "../methods/spot.js";
import { change } from "../methods/store.js";
import { toast } from "../shell/toast.js";

/** @typedef {{ key: string, value: any }} Sort The field that says what a new node is. */

/** What a node says to its parent, which a node that takes its place has to say instead. */
const FOR_THE_PARENT = ["weight", "consider", "least_s", "needs", "gives", "cost"];

const pathOf = (/** @type {string[]} */ ...keys) => [...NODES, ...keys].join(".");
const nodeAt = (/** @type {string} */ name) => statedOf(spotAt([...NODES, name]).node);

/** @type {(name: string) => string[]} */
const childrenOf = (name) => nodeAt(name).children ?? [];

/** @param {Branch | undefined} branch */
export const takesChildren = (branch) => Boolean(branch) && fieldsOf(branch?.node.type).includes("children");

/**
 * Where a node that is added at a branch goes: at the end of its children if it takes any, or else after it.
 * @param {Branch} branch
 * @returns {{ into: string, at: number } | undefined}
 */
export function placeAt(branch) {
  if (takesChildren(branch)) return { into: branch.name, at: branch.node.children?.length ?? 0 };
  return branch.parent && branch.place !== undefined ? { into: branch.parent.name, at: branch.place + 1 } : undefined;
}

/**
 * @param {Branch} branch
 * @param {string} name
 * @param {Sort} sort
 */
export function add(branch, name, { key, value }) {
  const place = placeAt(branch);
  const hung = place && { [pathOf(place.into, "children")]: childrenOf(place.into).toSpliced(place.at, 0, name) };
  return change({ ...reshaped(name, {}, key, value), ...hung });
}

/**
 * @param {Branch} branch
 * @param {Sort} sort
 */
export function turnInto({ name }, { key, value }) {
  return change(reshaped(name, nodeAt(name), key, value));
}

/**
 * The values that put other nodes, or none, in a branch's place. Its transitions go to the first, or go.
 * @param {Branch} branch
 * @param {string[]} names
 * @returns {Record<string, any>}
 */
function replaced({ name, parent, place }, names) {
  if (!parent || place === undefined) return {};
  const [node, [heir]] = [nodeAt(parent.name), names];
  node.children = node.children.toSpliced(place, 1, ...names);
  for (const [key, it] of Object.entries(node.children.includes(name) ? {} : (node.transitions ?? {}))) {
    const from = it.from?.flatMap((/** @type {string} */ state) => (state === name ? names : state));
    if (!heir && (it.to === name || from?.length === 0)) delete node.transitions[key];
    else Object.assign(it, { from, to: it.to === name ? heir : it.to });
  }
  // A parent cannot do without children, so it becomes a leaf that fails, as it would have with none.
  return node.children.length ? { [pathOf(parent.name)]: node } : reshaped(parent.name, node, "task", "fail");
}

/**
 * @param {Branch} branch
 * @param {string} name
 * @param {Sort} sort
 */
export function wrap(branch, name, { key, value }) {
  const towardsParent = Object.entries(nodeAt(branch.name)).filter(([field]) => FOR_THE_PARENT.includes(field));
  const around = reshaped(name, { ...Object.fromEntries(towardsParent), children: [branch.name] }, key, value);
  /** @type {{ path: string }[]} */
  const tunable = statedOf(spotAt(["evaluate", "tunable"]).node) ?? [];
  for (const [field] of towardsParent) {
    const [from, to] = [pathOf(branch.name, field), pathOf(name, field)];
    around[from] = null;
    for (const it of tunable.filter(({ path }) => `${path}.`.startsWith(`${from}.`))) {
      it.path = to + it.path.slice(from.length);
      around["evaluate.tunable"] = tunable;
    }
  }
  return change({ ...around, ...(branch.parent ? replaced(branch, [name]) : { "plan.root": name }) });
}

/**
 * The copy goes after it, and shares its children.
 * @param {Branch} branch
 */
export function copy(branch) {
  const name = freeName(branch.name);
  return change({ ...copyOf(spotAt([...NODES, branch.name]), pathOf(name)), ...replaced(branch, [branch.name, name]) });
}

/**
 * Takes it from its parent, and deletes whatever then hangs nowhere.
 * @param {Branch} branch
 * @param {Outline} outline
 */
export function remove(branch, { places, links, plan }) {
  const gone = new Set((places.get(branch.name)?.length ?? 0) > 1 ? [] : [branch.name]);
  for (const name of gone) {
    for (const { name: below } of links.get(name) ?? []) {
      if (below !== plan.root && places.get(below)?.every(({ parent }) => gone.has(parent))) gone.add(below);
    }
  }
  const insertions = ["custom", "stimuli"].flatMap((map) =>
    Object.entries(plan[map] ?? {})
      .filter(([key, it]) => gone.has(it.node ?? key) || gone.has(it.into))
      .map(([key]) => `plan.${map}.${key}`),
  );
  const paths = [...[...gone].map((name) => pathOf(name)), ...insertions];
  return change({ ...replaced(branch, []), ...Object.fromEntries(paths.map((path) => [path, null])) });
}

/**
 * @param {Branch} branch
 * @param {string} into
 * @param {number} at Among the children as they are now.
 */
export async function move(branch, into, at) {
  const { name, parent, place } = branch;
  if (place !== undefined && parent?.name === into) {
    const children = childrenOf(into).toSpliced(place, 1);
    return change({ [pathOf(into, "children")]: children.toSpliced(Math.max(0, at > place ? at - 1 : at), 0, name) });
  }
  const naming = Object.entries(parent?.node.transitions ?? {}).filter(
    ([, it]) => it.to === name || it.from?.includes(name),
  );
  const isMoved = await change({
    ...replaced(branch, []),
    [pathOf(into, "children")]: childrenOf(into).toSpliced(at, 0, name),
  });
  if (isMoved && naming.length) {
    const names = naming.map(([key]) => key).join(", ");
    toast(
      `${name} is no longer a state of ${parent?.name}, so it has lost ${names}. Undo brings them back.`,
      "warning",
    );
  }
  return isMoved;
}
