// Saves the best weights as a preset, and loads one.

import { h } from "../dom.js";
import { attempt, toast } from "../shell/toast.js";
import { state } from "../state.js";
import { differences } from "./differences.js";
import { part } from "./part.js";
import { ask, isBlank, tuning, watch, work } from "./tuning.js";

/** @returns {HTMLElement} */
export function presetsSection() {
  return h("div", { class: "section ev-presets" }, h("h3", null, "Presets"), saver(), loader(), differences());
}

/** @param {string | undefined} mind */
function presetsOf(mind) {
  return state.project?.minds[mind ?? ""]?.presets ?? [];
}

function saver() {
  /** The name that the designer is being asked about. */
  let taken = "";
  const name = h("input", {
    class: "grow",
    required: true,
    "aria-label": "Preset's name",
    placeholder: "A name for the best weights so far",
    oninput: () => (taken = ""),
  });

  /** @param {boolean} overwrite */
  async function save(overwrite) {
    const chosen = name.value.trim();
    taken = !overwrite && presetsOf(tuning.mind).includes(chosen) ? chosen : "";
    if (taken) return;
    const saved = await attempt(work("save", { name: chosen, overwrite }));
    if (!saved) return;
    if (saved.count) toast(`Saved ${saved.file}`);
    else toast(`Saved ${saved.file}, with no values: the scores have moved none yet.`, "warning");
    if (name.value.trim() === chosen) name.value = "";
  }

  const button = part(
    h("span"),
    () => isBlank() || tuning.jobs.includes("save"),
    (disabled) => h("button", { disabled }, "Save preset"),
  );
  const question = part(
    h("div", { class: "row ev-question", role: "alert" }),
    () => taken,
    () =>
      taken !== "" && [
        h("span", { class: "grow warn" }, `There is a preset called ${taken} already.`),
        h("button", { onclick: () => save(true) }, "Overwrite"),
        h("button", { class: "quiet", onclick: () => (taken = "") }, "Cancel"),
      ],
  );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    save(false);
  };
  return h("div", null, h("form", { class: "row", onsubmit }, name, button), question);
}

function loader() {
  return part(
    h("div", { class: "row ev-pills", role: "group", "aria-label": "Load a preset" }),
    () => ({
      names: presetsOf(tuning.mind),
      loaded: /** @type {string[] | undefined} */ (wearer()?.presets),
      canLoad: Boolean(state.view?.setup ?? wearer()),
    }),
    ({ names, loaded, canLoad }) => {
      if (!canLoad) return h("span", { class: "dim" }, "Select an agent of this mind to load a preset on it.");
      const button = (/** @type {string} */ text, /** @type {string[]} */ presets) =>
        h("button", { "aria-pressed": `${loaded?.join() === presets.join()}`, onclick: () => load(presets) }, text);
      return [h("span", { class: "dim" }, "Load"), button("none", []), names.map((name) => button(name, [name]))];
    },
  );
}

/** The launched game or else the watched agent, if it is of this mind. */
function wearer() {
  const { setup, watched } = state.view ?? {};
  return setup ? (setup.game === tuning.mind ? setup : undefined) : watched?.mind === tuning.mind ? watched : undefined;
}

/**
 * A game that the editor has launched starts again. In any other, the watched agent changes as it plays.
 * @param {string[]} presets
 */
function load(presets) {
  const { setup, watched } = state.view ?? {};
  if (setup) watch({ ...wearer(), game: tuning.mind, presets, values: {} });
  else attempt(ask("load", { agent: watched?.agent, presets }));
}
