// What can be done to the selected node, by button or by key.

/** @import { Branch, Outline } from "./outline.js" */

import { askToRename } from "../methods/rename.js";
import { add, copy, move, placeAt, remove, takesChildren, turnInto, wrap } from "./build.js";
import { openPalette } from "./palette.js";

/**
 * @typedef {object} Command
 * @property {string} text
 * @property {string} label
 * @property {string} key As `KeyboardEvent.key`, after "Alt+" if it needs that.
 * @property {string | false} [barred] Why it cannot be done.
 * @property {() => unknown} run
 */

/**
 * @param {Branch} branch
 * @param {Outline} outline
 * @param {(name: string) => void} follow Selects a node, once it is there.
 * @returns {Command[]}
 */
export function commandsFor(branch, outline, follow) {
  const { name, parent, place } = branch;
  const isRoot = name === outline.plan.root && !parent;
  const unplaced = place === undefined && "It is not among a node's children.";
  const [into, at] = [parent?.name ?? "", place ?? 0];
  const above = parent && outline.below(parent).find((it) => it.place === at - 1);
  /** @type {(into: string, at: number) => () => void} */
  const moveTo = (into, at) => () => move(branch, into, at).then(() => follow(name));
  /** @type {(title: string, isForAParent: boolean, make: typeof add) => () => void} */
  const create = (title, isForAParent, make) => () =>
    openPalette(title, { isNamed: true, isForAParent }, (sort, made) =>
      make(branch, made, sort).then(() => follow(made)),
    );
  const where = takesChildren(branch) ? `under ${name}` : placeAt(branch) ? `after ${name}` : "beside the root";
  const reshape = () =>
    openPalette(`Turn ${name} into`, { isNamed: false, isForAParent: false }, (it) => turnInto(branch, it));
  return [
    { text: "Add", label: "Add a node", key: "a", run: create(`Add a node ${where}`, false, add) },
    {
      text: "Wrap",
      label: "Wrap it",
      key: "w",
      barred: !isRoot && unplaced,
      run: create(`Wrap ${name} in`, true, wrap),
    },
    { text: "Change", label: "Turn it into another sort", key: "t", run: reshape },
    { text: "Copy", label: "Copy it", key: "d", run: () => copy(branch) },
    { text: "Rename", label: "Rename it", key: "F2", run: () => askToRename("plan.nodes", name) },
    {
      text: "Delete",
      label: "Delete it",
      key: "Delete",
      barred: isRoot && "It is the root.",
      run: () => remove(branch, outline),
    },
    {
      text: "↑",
      label: "Move up",
      key: "Alt+ArrowUp",
      barred: unplaced || (at === 0 && "It is the first."),
      run: moveTo(into, at - 1),
    },
    {
      text: "↓",
      label: "Move down",
      key: "Alt+ArrowDown",
      barred: unplaced || (at + 1 === parent?.node.children.length && "It is the last."),
      run: moveTo(into, at + 2),
    },
    {
      text: "←",
      label: "Move out",
      key: "Alt+ArrowLeft",
      barred: unplaced || (parent?.place === undefined && "Its parent is not among a node's children."),
      run: moveTo(parent?.parent?.name ?? "", (parent?.place ?? 0) + 1),
    },
    {
      text: "→",
      label: "Move in",
      key: "Alt+ArrowRight",
      barred: unplaced || (!takesChildren(above) && "The node above it takes no children."),
      run: moveTo(above?.name ?? "", above?.node.children?.length ?? 0),
    },
  ];
}
