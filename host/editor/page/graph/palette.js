// The palette: every sort of node, searched by name.

/** @import { Sort } from "./build.js" */

import { fill, h } from "../dom.js";
import { fieldsOf, freeName, game, guests } from "../methods/shapes.js";
import { store } from "../methods/store.js";
import { patch } from "../shell/patch.js";

/** @typedef {Sort & { group: string, help: string }} Offer */

/** The Operates that the host asks a game by, which no plan issues. */
const QUESTIONS = ["ask_path", "ask_sight"];

const dialog = h("dialog", { id: "palette", "aria-label": "Palette" });
document.body.append(dialog);

/** @returns {Offer[]} */
function offers() {
  const { types = {}, tasks = {} } = store.declarations.grammar ?? {};
  const { fields } = store.declarations.field.fields.plan.fields.nodes.of ?? store.declarations.field;
  /** @type {(key: string, group: string, all: [string, string | undefined][]) => Offer[]} */
  const of = (key, group, all) => all.map(([value, help = ""]) => ({ key, group, value, help }));
  const helped = (/** @type {Record<string, { help?: string }>} */ all) =>
    Object.entries(all).map(([name, { help }]) => /** @type {[string, string]} */ ([name, help]));
  const typeHelp = (/** @type {string} */ type) => fields[types[type].implied_by ?? ""]?.help;
  /** Those that name something are offered only if the mind has such a thing. */
  const isOffered = (/** @type {string} */ key) =>
    key === "planner" ? guests().length > 0 : store.form.names[fields[key]?.from ?? ""]?.length !== 0;
  const keyOf = (/** @type {string} */ type) => types[type].implied_by ?? "";
  const plain = fields.type.options.filter(
    (type) => !["act", "operate", "task"].includes(keyOf(type)) && isOffered(keyOf(type)),
  );
  const acts = store.form.names.acts.filter(
    (name) => store.form.tree.entries?.acts.entries?.[name].layer !== "default",
  );
  const operates = helped(game()?.operates ?? {}).filter(([name]) => !QUESTIONS.includes(name));
  return [
    ...of("operate", "Operate", operates),
    ...of(
      "act",
      "Act",
      acts.map((name) => [name, ""]),
    ),
    ...of(
      "type",
      "type",
      plain.map((type) => [type, types[type].implied_by === "children" ? "" : typeHelp(type)]),
    ),
    ...of("task", "task", helped(tasks)),
  ];
}

/**
 * @param {string} title
 * @param {{ isNamed: boolean, isForAParent: boolean }} wanted
 * @param {(sort: Sort, name: string) => void} take
 */
export function openPalette(title, { isNamed, isForAParent }, take) {
  const all = offers().filter(
    ({ key, value }) => !isForAParent || (key === "type" && fieldsOf(value).includes("children")),
  );
  let [found, chosen] = [all, 0];
  const list = h("div", { role: "listbox", "aria-label": "Sorts of node" });
  const search = h("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search",
    oninput: filter,
    onkeydown,
  });
  const name = h("input", { class: "grow", "aria-label": "Name", hidden: !isNamed, spellcheck: "false" });

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const rank = (/** @type {Offer} */ { value }) => (value === words[0] ? 0 : value.includes(words[0]) ? 1 : 2);
    found = all.filter((it) =>
      words.every((word) => `${it.value} ${it.group} ${it.help}`.toLowerCase().includes(word)),
    );
    found.sort((a, b) => rank(a) - rank(b));
    choose(0);
  }

  /** @param {number} place */
  function choose(place) {
    chosen = Math.min(found.length - 1, Math.max(0, place));
    name.placeholder = found[chosen] ? freeName(found[chosen].value) : "";
    const option = (/** @type {Offer} */ { value, group, help }, /** @type {number} */ place) =>
      h(
        "div",
        { role: "option", "aria-selected": String(place === chosen), onclick: () => choose(place), ondblclick: finish },
        h("b", { class: "clip" }, value),
        h("span", { class: "dim" }, group),
        h("span", { class: "dim clip", title: help }, help),
      );
    patch(list, found.map(option));
    list.children[chosen]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const steps = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    choose(chosen + steps);
  }

  /** @param {Event} event */
  function finish(event) {
    event.preventDefault();
    if (!found[chosen]) return;
    const wanted = name.value.trim() || name.placeholder;
    name.setCustomValidity(
      !isNamed || (wanted === freeName(wanted) && !wanted.includes(".")) ? "" : "It is taken, or has a dot.",
    );
    if (!name.reportValidity()) return void name.addEventListener("input", () => name.setCustomValidity(""));
    dialog.close();
    take(found[chosen], wanted);
  }

  const cancel = h("button", { class: "quiet", type: "button", onclick: () => dialog.close() }, "Cancel");
  const row = h("div", { class: "row" }, name, cancel, h("button", { class: "primary" }, "OK"));
  fill(dialog, h("form", { onsubmit: finish }, h("h3", null, title), search, list, row));
  dialog.showModal();
  filter();
}
