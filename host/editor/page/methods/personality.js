// The dials that a mind declares, and a blend of two presets. Both only set values, as any slider does.

import { h } from "../dom.js";
import { picker, slider } from "./controls.js";
import { spotAt, valueOf, writtenAt } from "./spot.js";
import { change, letGo, store } from "./store.js";

/** A slider's places each side of the middle, or between two presets. */
const NOTCHES = 50;
const FILES = "(files)";

/** @typedef {{ path: string, low: number, high: number }} Move */

/**
 * What each dial's values were when it left the middle.
 * @type {Map<string, Record<string, number>>}
 */
const middles = new Map();
const blend = { mind: "", ends: ["", ""] };

/** @param {string} path */
const current = (path) => valueOf(spotAt(path.split(".")).node);

/**
 * Rounded as a designer would type it.
 * @param {string} path
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
function between(path, from, to, share) {
  if (share === 0 || share === 1 || from === to) return share === 1 ? to : from;
  const places = spotAt(path.split(".")).field.type === "integer" ? 0 : 2 - Math.floor(Math.log10(Math.abs(to - from)));
  return Number((from + (to - from) * share).toFixed(Math.min(12, Math.max(0, places))));
}

/**
 * A slider keeps no place of its own: it is wherever the values say, so that undo and other edits move it too.
 * @param {number} first
 * @param {(notch: number) => Record<string, any>} valuesAt
 */
function notchOf(first, valuesAt) {
  const now = Object.keys(valuesAt(0)).map((path) => [path, JSON.stringify(current(path))]);
  const notches = Array.from({ length: NOTCHES - first + 1 }, (_, nth) => first + nth);
  return notches
    .sort((a, b) => Math.abs(a) - Math.abs(b))
    .find((notch) => {
      const values = valuesAt(notch);
      return now.every(([path, value]) => typeof values[path] === "object" || JSON.stringify(values[path]) === value);
    });
}

/**
 * @param {string} name
 * @param {number} notch
 */
function dialValues(name, notch) {
  /** @type {Move[]} */
  const moves = current(`evaluate.dials.${name}.moves`);
  const values = moves.map(({ path, low, high }) => {
    const middle = middles.get(name)?.[path] ?? current(path);
    const end = notch < 0 ? low : high;
    // A value that is set beyond the dial's end stays there. Bolder must never make it less bold.
    const isBeyond = (end - middle) * (high - low) * notch < 0;
    return [path, isBeyond ? middle : between(path, middle, end, Math.abs(notch) / NOTCHES)];
  });
  return Object.fromEntries(values);
}

/**
 * @param {string} name
 * @param {{ low: string, high: string }} words
 */
function dial(name, { low, high }) {
  const notch = middles.has(name) ? notchOf(-NOTCHES, (notch) => dialValues(name, notch)) : 0;
  /** @param {number} to @param {string} gesture */
  const move = (to, gesture) => {
    if (gesture !== held && notchOf(-NOTCHES, (notch) => dialValues(name, notch)) === undefined) middles.delete(name);
    if (!middles.has(name)) middles.set(name, dialValues(name, 0));
    held = gesture;
    change(dialValues(name, to), gesture);
  };
  let held = "";
  return h(
    "div",
    { class: "dial", "data-key": name, "data-spot": JSON.stringify(["evaluate", "dials", name]) },
    h("span", { class: "key clip" }, name),
    h("span", { class: "end clip" }, low),
    h(
      "span",
      { class: "centred" },
      slider({ "aria-label": `${name} dial`, min: -NOTCHES, max: NOTCHES, value: notch ?? 0 }, move),
    ),
    h("span", { class: "end clip" }, high),
  );
}

/**
 * Numbers are mixed, and anything else goes by the nearer preset. The agent's own presets give way.
 * @param {number} notch
 */
function blendValues(notch) {
  const { presets } = store.declarations;
  const ends = blend.ends.map((name) => presets[name] ?? {});
  const paths = [...ends, ...store.form.presets.map((name) => presets[name] ?? {})].flatMap(Object.keys);
  const values = paths.map((path) => {
    const [from, to] = ends.map((end) => (path in end ? end[path] : (writtenAt(path) ?? null)));
    const areNumbers = typeof from === "number" && typeof to === "number";
    return [path, areNumbers ? between(path, from, to, notch / NOTCHES) : notch < NOTCHES / 2 ? from : to];
  });
  return Object.fromEntries(values);
}

function blender() {
  const names = [FILES, ...Object.keys(store.declarations.presets)];
  if (names.length < 2) return null;
  if (blend.mind !== store.form.mind || !blend.ends.every((end) => names.includes(end))) {
    const first = store.form.presets[0] ?? FILES;
    Object.assign(blend, { mind: store.form.mind, ends: [first, names.slice(1).find((it) => it !== first) ?? FILES] });
  }
  const notch = notchOf(0, blendValues);
  /** @param {number} side @param {string} label */
  const end = (side, label) =>
    picker(label, names, blend.ends[side], (name) => ((blend.ends[side] = name), letGo(), store.redraw()));
  const attributes = { "aria-label": "Blend", min: 0, max: NOTCHES, value: notch ?? 0 };
  return h(
    "div",
    { class: notch === undefined ? "dial idle" : "dial" },
    h("span", { class: "key" }, "blend"),
    end(0, "Blend from"),
    slider(attributes, (to, gesture) => change(blendValues(to), gesture)),
    end(1, "Blend to"),
  );
}

/** What the rows were last made from. Finding where each slider stands is too slow for every frame. */
let worked = { form: store.form, ends: "" };

/** @returns {(Element | null)[] | undefined} Nothing if they are as they were. */
export function personality() {
  if (worked.form === store.form && worked.ends === String(blend.ends)) return undefined;
  if (worked.form?.mind !== store.form.mind) middles.clear();
  const dials = Object.entries(current("evaluate.dials") ?? {}).map(([name, words]) => dial(name, words));
  const rows = [...dials, blender()];
  worked = { form: store.form, ends: String(blend.ends) };
  return rows;
}
