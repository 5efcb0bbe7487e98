// The control for one plain value.

/** @import { Child } from "../dom.js" */
/** @import { Spot } from "./spot.js" */

import { h } from "../dom.js";
import { readingOf } from "../shell/agent.js";
import { show } from "../shell/words.js";
import { state } from "../state.js";
import { alongWith, optionsFor } from "./choices.js";
import { isShaping, reshaped } from "./shapes.js";
import { child, children, set, spotAt, statedOf, valueOf, writtenAt } from "./spot.js";
import { change, letGo, newGesture, store } from "./store.js";

/** @param {Event} event */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/**
 * @param {Spot} spot
 * @returns {Child}
 */
export function control(spot) {
  const { keys, path, node } = spot;
  const value = node?.value;
  if (node?.items) return listControl(spot);
  // Another planner has other fields, so it takes another file rather than another value.
  if (spot.field.from === "planners") return h("span", { class: "dim" }, value);
  if (typeof value === "number")
    return [numberSlider(spot), numberBox(spot), h("span", { class: "unit" }, spot.field.unit)];
  const choose = (/** @type {any} */ value) => give(keys, value);
  if (typeof value === "boolean") {
    const attributes = { class: "switch", role: "switch", "aria-checked": String(value), "aria-label": path };
    return h("button", { ...attributes, onclick: () => choose(!spotAt(keys).node?.value) });
  }
  const options = optionsFor(spot);
  if (options && spot.field.type === "input") return picker(path, options, value, choose, withReading);
  if (options) return picker(path, options, value, choose);
  const onchange = (/** @type {Event} */ event) => choose(fieldOf(event).value);
  return h("input", { class: "text", "aria-label": path, value, onchange });
}

/**
 * Sets a value, and in the same edit whatever has to change with it.
 * @param {(string | number)[]} keys
 * @param {any} value
 */
export function give(keys, value) {
  const spot = spotAt(keys);
  letGo();
  if (isShaping(spot))
    return change(reshaped(String(keys.at(-2)), statedOf(spot.parent?.node), String(keys.at(-1)), value));
  const record = alongWith(spot, value);
  return record ? set(keys.slice(0, -1), record) : set(keys, value);
}

/**
 * An input's name, and what it is just now for the watched agent.
 * @param {string} input
 */
export function withReading(input) {
  const now = state.view?.watched?.mind === store.form.mind ? readingOf(input) : undefined;
  if (now === undefined) return input;
  // The node or plan that is being edited may be about something else.
  return `${input} = ${show(now)}${input.startsWith("target.") ? " for its present target" : ""}`;
}

/**
 * @param {string} label
 * @param {string[]} options
 * @param {string} value Shown even if it is not among them.
 * @param {(value: string) => void} choose
 * @param {(option: string) => string} [textOf]
 */
export function picker(label, options, value, choose, textOf = String) {
  const onchange = (/** @type {Event} */ event) => choose(fieldOf(event).value);
  const all = options.includes(value) ? options : [value, ...options];
  return h(
    "select",
    { class: "picker", "aria-label": label, "data-key": label, onchange },
    all.map((option) => h("option", { value: option, selected: option === value }, textOf(option))),
  );
}

/**
 * One drag is one gesture.
 * @param {Record<string, unknown>} attributes
 * @param {(value: number, gesture: string) => void} move
 */
export function slider(attributes, move) {
  let gesture = newGesture();
  return h("input", {
    class: "slider",
    type: "range",
    ...attributes,
    oninput: (/** @type {Event} */ event) => move(fieldOf(event).valueAsNumber, gesture),
    onchange: () => (gesture = newGesture()),
    onpointerup: () => setTimeout(letGo),
  });
}

/** @param {Spot} spot */
function numberSlider(spot) {
  const [min, max] = reach(spot);
  const fine = 10 ** Math.floor(Math.log10((max - min) / 50 || 1));
  const step = spot.field.type === "integer" ? Math.max(1, fine) : fine;
  const attributes = { "aria-label": spot.path, min, max, step, value: spot.node?.value };
  return slider(attributes, (value, gesture) => set(spot.keys, value, gesture));
}

/**
 * A declared range is what is allowed, and is often far wider than what is useful. The box takes any allowed value.
 * @param {Spot} spot
 * @returns {[number, number]}
 */
function reach({ path, field, node, parent }) {
  const [least, most, value] = [field.min ?? -Infinity, field.max ?? Infinity, node?.value];
  const twin = Object.entries(parent?.field.fields ?? {}).find(([, it]) => it.differs_from && it !== field)?.[0];
  const sibling = field.differs_from ?? twin;
  const usual = [writtenAt(path) ?? field.default, sibling && writtenAt(`${parent?.path}.${sibling}`)];
  const typical = usual.filter((it) => typeof it === "number");
  const size = Math.max(0, ...typical.map(Math.abs)) * (field.unit ? 3 : 2) || (field.unit ? 5 : 1);
  const decade = 10 ** Math.floor(Math.log10(size));
  const far = Number((Math.ceil(size / decade) * decade).toPrecision(2));
  const isNarrow = most - least <= (field.unit === "°" ? 360 : 2);
  const near = typical.some((it) => it < 0) ? -far : 0;
  const [low, high] =
    store.form.tunables[path] ?? (isNarrow ? [least, most] : [near, Math.max(far, field.min === null ? 0 : 2)]);
  return [Math.min(Math.max(low, least), value), Math.max(Math.min(high, most), value)];
}

/** @param {Spot} spot */
export function numberBox({ keys, path, node }) {
  /** @param {Event} event */
  const onchange = (event) => {
    const value = fieldOf(event).valueAsNumber;
    if (Number.isFinite(value)) set(keys, value);
    letGo();
  };
  const attributes = { class: "box num", type: "number", step: "any", "aria-label": `${path} value` };
  return h("input", { ...attributes, "data-key": path, value: node?.value, onchange });
}

/** @param {Spot} spot */
function listControl(spot) {
  const { keys, path } = spot;
  const items = children(spot);
  if (items.length && items.every((item) => typeof item.node?.value === "number")) return items.map(numberBox);
  /** @param {string} text */
  const add = (text) => {
    letGo();
    const isNumber = ["number", "integer"].includes(spot.field.of?.type ?? "");
    set(keys, [...valueOf(spotAt(keys).node), isNumber ? Number(text) : text]);
  };
  const options = optionsFor(child(spot, items.length));
  const onchange = (/** @type {Event} */ event) => add(fieldOf(event).value);
  return h(
    "div",
    { class: "tags" },
    items.map((item) => {
      const remove = { class: "tool", "aria-label": `Remove ${item.path}`, onclick: () => set(item.keys, null) };
      const text = String(item.node?.value);
      return h(
        "span",
        { class: "tag", "data-key": item.path, title: text },
        h("span", { class: "clip" }, text),
        h("button", remove, "×"),
      );
    }),
    options
      ? picker(`Add to ${path}`, options, "+", add)
      : h("input", { class: "text", "aria-label": `Add to ${path}`, placeholder: "add", onchange }),
  );
}
