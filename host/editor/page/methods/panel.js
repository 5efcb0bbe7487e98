// The Methods tab.

import { h } from "../dom.js";
import { mindMenu } from "../shell/controls.js";
import { patch } from "../shell/patch.js";
import { fieldOf } from "./controls.js";
import { showMindIn } from "./follow.js";
import { footer } from "./footer.js";
import { personality } from "./personality.js";
import { contents, matches } from "./rows.js";
import { child, root } from "./spot.js";
import { send, store } from "./store.js";

const view = {
  method: "plan",
  filter: "",
  pointed: /** @type {(string | number)[] | undefined} */ (undefined),
};

/** @param {Partial<typeof view>} changes */
function revise(changes) {
  Object.assign(view, changes);
  store.redraw();
}

/** @returns {HTMLElement} */
export function methodsPanel() {
  const [bar, dials, tabs] = [h("div", { class: "toolbar row" }), h("div", { class: "dials" }), h("nav")];
  const [form, foot] = [h("div", { class: "form" }), h("footer")];
  /** @param {Event} event */
  const point = ({ target }) => {
    const keys = /** @type {Element} */ (target).closest("[data-spot]")?.getAttribute("data-spot");
    if (keys && keys !== JSON.stringify(view.pointed)) patch(foot, footer((view.pointed = JSON.parse(keys))));
  };
  const panel = h("div", { id: "methods", onpointerover: point, onfocusin: point }, bar, dials, tabs, form, foot);

  const draw = () => {
    if (!store.form) return;
    const [words, rows] = [view.filter.toLowerCase().split(/\s+/).filter(Boolean), personality()];
    patch(bar, toolbar());
    if (rows) patch(dials, rows);
    patch(tabs, !words.length && methods().map(tab));
    patch(
      form,
      words.length ? found(words) : h("div", { "data-key": view.method }, contents(child(root(), view.method), [])),
    );
    patch(foot, footer(view.pointed));
  };
  showMindIn(panel, draw);
  return panel;
}

function toolbar() {
  const { can_undo, can_redo } = store.form;
  const oninput = (/** @type {Event} */ event) => revise({ filter: fieldOf(event).value });
  /** @param {string} name @param {string} keys @param {boolean} can */
  const button = (name, keys, can) =>
    h(
      "button",
      { class: "quiet", "data-key": name, title: keys, disabled: !can, onclick: () => send(name.toLowerCase()) },
      name,
    );
  return [
    mindMenu(),
    h("input", {
      class: "grow",
      type: "search",
      placeholder: "Filter values",
      "aria-label": "Filter values",
      value: view.filter,
      oninput,
    }),
    button("Undo", "Ctrl+Z", can_undo),
    button("Redo", "Ctrl+Shift+Z", can_redo),
  ];
}

function methods() {
  const { fields } = store.declarations.field;
  return Object.keys(fields).sort((a, b) => fields[a].order - fields[b].order);
}

/** @param {string} method */
function tab(method) {
  const isChanged = Object.keys(store.form.unsaved).some((path) => path.startsWith(`${method}.`));
  const attributes = {
    class: `quiet ${isChanged ? "override" : ""}`,
    "data-key": method,
    "data-spot": JSON.stringify([method]),
  };
  return h(
    "button",
    { ...attributes, "aria-pressed": String(method === view.method), onclick: () => revise({ method }) },
    method,
  );
}

/** @param {string[]} words */
function found(words) {
  const spots = methods()
    .map((method) => child(root(), method))
    .filter((spot) => matches(spot, words));
  if (!spots.length) return h("p", { class: "empty" }, "No value has that in its PATH.");
  return spots.map((spot) => h("section", { "data-key": spot.path }, h("h3", null, spot.path), contents(spot, words)));
}
