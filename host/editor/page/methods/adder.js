// Adds an entry to a map, or an item to a list, asking only for what it cannot do without.

/** @import { Spot } from "./spot.js" */

import { h } from "../dom.js";
import { isRequired, optionsFor, starter } from "./choices.js";
import { fieldOf, picker, withReading } from "./controls.js";
import { child, children, copyOf, own, set, spotAt, valueOf } from "./spot.js";
import { change, store } from "./store.js";

const BLANK = "blank";
const PLAIN = "a plain value";

/** @type {{ path: string, name: string, copy: string, plain: string, chosen: Record<string, string> } | undefined} */
let draft;

/**
 * @param {Spot} spot
 * @param {(path: string) => void} added
 */
export function adder(spot, added) {
  const { keys, path, field } = spot;
  const isMap = field.type === "map";
  if (draft?.path !== path) {
    const onclick = () => begin(spotAt(keys));
    return h("button", { class: "link", "data-key": "add", "aria-label": `Add to ${path}`, onclick }, "+ Add");
  }
  const { name, copy, plain, chosen } = draft;
  /** @param {object} changes */
  const revise = (changes) => {
    Object.assign(draft ?? {}, changes);
    store.redraw();
  };
  /** @param {"name" | "plain"} key @param {string} label @param {string} value */
  const text = (key, label, value) => {
    const oninput = (/** @type {Event} */ event) => revise({ [key]: fieldOf(event).value });
    return h("input", { class: "text", "data-key": key, "aria-label": label, required: true, value, oninput });
  };
  /** @param {string} label @param {Element} input */
  const line = (label, input) => h("label", { "data-key": label }, h("span", { class: "dim" }, label), input);
  const copies = isMap ? Object.keys(spot.node?.entries ?? {}).map((key) => `copy of ${key}`) : [];
  const asked = copy === BLANK ? Object.keys(chosen) : [];
  return h(
    "form",
    { class: "adder", onsubmit: (/** @type {Event} */ event) => (event.preventDefault(), finish(spotAt(keys), added)) },
    isMap &&
      line(
        "name",
        field.keys ? picker("Name", unused(spot), name, (name) => revise({ name })) : text("name", "Name", name),
      ),
    (copies.length > 0 || field.of?.or_value) &&
      line(
        "start as",
        picker("Start as", [BLANK, ...(field.of?.or_value ? [PLAIN] : []), ...copies], copy, (copy) =>
          revise({ copy }),
        ),
      ),
    copy === PLAIN && line("value", text("plain", "Value", plain)),
    asked.map((key) => {
      const choose = (/** @type {string} */ value) => revise({ chosen: { ...draft?.chosen, [key]: value } });
      return line(
        key,
        picker(
          key,
          optionsFor(child(child(spot, ""), key)) ?? [],
          chosen[key],
          choose,
          key === "input" ? withReading : undefined,
        ),
      );
    }),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary" }, "Add"),
      h("button", { class: "quiet", type: "button", onclick: () => revise({ path: "" }) }, "Cancel"),
    ),
  );
}

/** @param {Spot} spot */
function unused({ field, node }) {
  return (store.form.names[field.keys ?? ""] ?? []).filter((name) => !own(node?.entries, name));
}

/** @param {Spot} spot */
function begin(spot) {
  const entry = child(spot, "");
  const required = Object.keys(entry.field.fields).filter((key) => isRequired(entry.field.fields[key], key));
  // A transition has to lead somewhere and wait for something, though no one field is needed for either.
  if (spot.keys.at(-1) === "transitions") required.push("to", "outcome");
  const firsts = required.map((key) => [key, optionsFor(child(entry, key))?.[0]]);
  const chosen = Object.fromEntries(firsts.filter(([, first]) => first !== undefined));
  draft = { path: spot.path, name: unused(spot)[0] ?? "", copy: BLANK, plain: "", chosen };
  if (spot.field.type === "list" && !Object.keys(chosen).length) return finish(spot, () => {});
  store.redraw();
  /** @type {HTMLElement | null} */ (
    document.querySelector("#side > :not([hidden]) .adder :is(input, select)")
  )?.focus();
}

/**
 * @param {Spot} spot
 * @param {(path: string) => void} added
 */
async function finish(spot, added) {
  if (!draft) return;
  const { name, copy, plain, chosen } = draft;
  const entry = child(spot, spot.field.type === "map" ? name.trim() : children(spot).length);
  if (spot.field.type === "map" && (entry.node || name.includes(".") || !name.trim())) {
    const message = entry.node ? `there is a \`${name}\` already` : "a name is short and has no dot";
    store.refusal = [{ file: null, line: null, message }];
    return store.redraw();
  }
  const original = copy.startsWith("copy of ") && child(spot, copy.slice("copy of ".length));
  const value = original ? valueOf(original.node) : copy === PLAIN ? parsed(plain) : starter(entry, chosen);
  const hasPath = entry.keys.every((key) => typeof key === "string");
  if (!(await (original && hasPath ? change(copyOf(original, entry.path)) : set(entry.keys, value)))) return;
  draft = undefined;
  added(entry.path);
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
