// A Method as rows and folding groups, made from its declarations alone.

/** @import { Child } from "../dom.js" */
/** @import { Spot } from "./spot.js" */

import { h, short } from "../dom.js";
import { showSource } from "../source/panel.js";
import { state } from "../state.js";
import { adder } from "./adder.js";
import { otherOperand, starter } from "./choices.js";
import { control, give, picker, withReading } from "./controls.js";
import { askToRename } from "./rename.js";
import { plot } from "./plot.js";
import { isShaping, otherTests, withTest } from "./shapes.js";
import { brief, children, isOperand, isSet, isTable, set, spotAt, valueOf } from "./spot.js";
import { letGo, send, store } from "./store.js";

/** The designer's words for the layers. */
const LAYERS = /** @type {Record<string, string>} */ ({ method: "file", override: "unsaved" });

/** @type {Map<string, boolean>} */
const opened = new Map();
/** The groups whose defaults are on show. */
const unfolded = new Set();

/**
 * Opens a group, unless it has been on show already.
 * @param {string} path
 */
export function startOpen(path) {
  if (!opened.has(path)) opened.set(path, true);
}

/**
 * What is in a table. With words to filter by, only what has them all.
 * @param {Spot} spot
 * @param {string[]} words
 * @returns {Child[]}
 */
export function contents(spot, words) {
  const { path, field } = spot;
  const all = children(spot);
  if (words.length) return all.filter((it) => matches(it, words)).map((it) => entry(it, words));
  if (field.type !== "record" && !isOperand(field)) {
    return [all.map((it) => entry(it, words)), adder(spot, (added) => (opened.set(added, true), store.redraw()))];
  }
  const isUnfolded = unfolded.has(path);
  // Empty considerations invite the first, unless there are several sorts of them.
  const invited = all.filter((it) => it.field.compile === "considerations");
  const hidden = all.filter((it) => !isSet(it.node) && !(invited.length === 1 && invited[0] === it));
  const onclick = () => (unfolded.delete(path) || unfolded.add(path), store.redraw());
  const names = hidden.map((it) => it.keys.at(-1)).join(", ");
  const more = {
    class: "link clip",
    "data-key": "more",
    "aria-label": `Defaults of ${path}`,
    "aria-expanded": String(isUnfolded),
    onclick,
  };
  return [
    all.filter((it) => isUnfolded || !hidden.includes(it)).map((it) => entry(it, words)),
    hidden.length > 0 && h("button", more, isUnfolded ? "Hide defaults" : `${hidden.length} more: ${names}`),
  ];
}

/**
 * @param {Spot} spot
 * @param {string[]} words
 * @returns {boolean}
 */
export function matches(spot, words) {
  const text = `${spot.path} ${typeof spot.node?.value === "string" ? spot.node.value : ""}`.toLowerCase();
  return words.every((word) => text.includes(word)) || children(spot).some((it) => matches(it, words));
}

/**
 * @param {Spot} spot
 * @param {string[]} words
 */
function entry(spot, words) {
  const { node, field } = spot;
  const hasParts = isTable(field) || isOperand(field);
  return node && !("value" in node) && hasParts && !(field.or_value && node.items) ? group(spot, words) : row(spot);
}

/** @param {Spot} spot */
function label({ keys }) {
  const key = keys[keys.length - 1];
  return typeof key === "number" ? key + 1 : key;
}

/** @param {Spot} spot */
function row(spot) {
  const { keys, path, node } = spot;
  const start = () => (isShaping(spotAt(keys)) ? give : set)(keys, starter(spotAt(keys)));
  const begin = { class: "link", "aria-label": `Set ${path}`, onclick: start };
  const tests = otherTests(spot);
  const retest = (/** @type {string} */ test) => (letGo(), set(keys.slice(0, -1), withTest(spotAt(keys), test)));
  return h(
    "div",
    { class: `setting ${node?.layer ?? "default"}`, "data-key": path, "data-spot": JSON.stringify(keys) },
    h(
      "span",
      { class: "key clip" },
      tests.length > 1 ? picker(`Test ${path}`, tests, String(label(spot)), retest) : label(spot),
    ),
    h("div", { class: "control" }, node ? control(spot) : h("button", begin, "left out · set")),
    layer(spot),
    tools(spot),
    remarks(spot),
  );
}

/**
 * @param {Spot} spot
 * @param {string[]} words
 */
function group(spot, words) {
  const { keys, path, field, parent } = spot;
  const isFirst = parent?.keys.length === 2 && parent.field.type === "map" && children(parent)[0].path === path;
  const isOpenMap = field.type === "map" && (parent?.keys.length === 1 || field.compile !== "conditions");
  const startsOpen = isFirst || isOpenMap || field.nests || isOperand(field);
  if (!opened.has(path)) opened.set(path, startsOpen);
  const isOpen = words.length > 0 || opened.get(path);
  const isCurve = parent?.field.compile === "considerations";
  const isChanged = Object.keys(store.form.unsaved).some((it) => `${it}.`.startsWith(`${path}.`));
  const onclick = () => (opened.set(path, !opened.get(path)), store.redraw());
  return h(
    "div",
    { class: "group", "data-key": path },
    h(
      "div",
      { class: `head ${isChanged ? "override" : ""}`, "data-spot": JSON.stringify(keys) },
      h(
        "button",
        { class: "fold", "aria-label": path, "aria-expanded": String(isOpen), onclick },
        h("span", { class: parent?.field.type === "record" ? "key" : "key named" }, label(spot)),
        !isOpen && h("span", { class: "gist clip" }, gist(spot)),
        !isOpen && isCurve && plot(spot, "small"),
      ),
      tools(spot),
    ),
    isOpen && h("div", { class: "inside" }, isCurve && plot(spot, "large"), contents(spot, words)),
  );
}

/**
 * What a closed group holds, in a line.
 * @param {Spot} spot
 * @returns {string}
 */
function gist(spot) {
  const parts = children(spot).filter((it) => isSet(it.node));
  if (spot.field.type === "map") return parts.map(label).join(", ");
  if (spot.field.type === "list") {
    return parts.map((it) => brief(valueOf((it.node?.entries ? children(it)[0] : it).node))).join(", ");
  }
  const plain = parts
    .filter((it) => !isTable(it.field))
    .map((it) => {
      const value = valueOf(it.node);
      if (it.field.type === "input" && spot.parent?.field.compile === "conditions") return withReading(value);
      if (["input", "path"].includes(it.field.type)) return value;
      if (it.node?.entries) return `${label(it)} ${gist(it)}`;
      return value === true && it.field.type === "boolean"
        ? label(it)
        : `${label(it)} ${[value].flat().map(brief).join(", ")}`;
    });
  const given = parts.filter((it) => it.field.of?.or_value).flatMap(children);
  plain.push(...given.map((it) => `${label(it)} ${it.node?.entries ? gist(it) : brief(valueOf(it.node))}`));
  plain.push(...parts.filter((it) => it.field.nests).map((it) => `${label(it)} of ${gist(it)}`));
  return (plain.length ? plain : parts.map((it) => `${label(it)} ${gist(it)}`)).join(" · ");
}

/** @param {Spot} spot */
function layer({ keys, node }) {
  const name = node?.layer ?? "default";
  const onclick = () => {
    const { file, line } = spotAt(keys).node ?? {};
    if (file) showSource(file, line ?? 1);
  };
  const place = name !== "default" && node?.file && `${node.file}:${node.line}`;
  return h(
    "button",
    { class: `layer ${name}`, title: place, disabled: !place, tabindex: -1, onclick },
    LAYERS[name] ?? name,
  );
}

/** @param {Spot} spot */
function tools({ keys, path, field, node, parent }) {
  // What a spreadsheet says, or what only follows from the rest, is changed at its source.
  const isStated = isSet(node) && !/\.(csv|tsv|txt|xlsx)$/i.test(node?.file ?? "");
  const isRemovable =
    isStated && (field.optional || (parent?.field.type !== "record" && !(parent && isOperand(parent.field))));
  const swap = () => set(keys, otherOperand(spotAt(keys)));
  const position = keys[keys.length - 1];
  /** @param {string} name @param {string} symbol @param {() => void} onclick */
  const tool = (name, symbol, onclick) =>
    h("button", { class: "tool", "data-key": name, title: name, "aria-label": `${name} ${path}`, onclick }, symbol);
  const raise = () => {
    const items = valueOf(spotAt(keys.slice(0, -1)).node);
    items.splice(Number(position) - 1, 0, ...items.splice(Number(position), 1));
    set(keys.slice(0, -1), items);
  };
  const isPlain = !node?.entries;
  const isUnsaved = path in store.form.unsaved;
  return h(
    "span",
    { class: "tools" },
    !isPlain && typeof position === "number" && position > 0 && tool("Move up", "↑", raise),
    node && isOperand(field) && tool(isPlain ? "Use an input for" : "Use a plain value for", "⇄", swap),
    parent?.path === "plan.plans" && tool("Rename", "✎", () => askToRename("plan.plans", String(position))),
    isUnsaved && tool("Revert", "↺", () => send("change", { reverts: [path] })),
    isRemovable && !(isUnsaved && isPlain) && tool("Remove", "×", () => set(keys, null)),
  );
}

/** @param {Spot} spot */
function remarks({ path, node }) {
  const { watched } = state.view ?? {};
  const learned = watched?.mind === store.form.mind ? watched.learned[path] : 0;
  const hider = store.form.unsaved[path]?.hidden_by;
  const sign = learned > 0 ? "+" : "−";
  return [
    Math.abs(learned) > 1e-3 &&
      h(
        "p",
        { class: "remark good num" },
        `learned ${sign}${short(Math.abs(learned))}, on top of ${brief(node?.value)}`,
      ),
    hider && h("p", { class: "remark warn" }, hiddenBy(hider)),
  ];
}

/** @param {import("./store.js").Node} hider */
export function hiddenBy(hider) {
  const preset = hider.file?.match(/([^/]*)\.json$/)?.[1];
  return `Once saved, ${preset ? `the preset ${preset}` : `the ${hider.layer} layer`} hides this with ${brief(valueOf(hider))}`;
}
