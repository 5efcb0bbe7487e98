// Under the form: what needs a decision, what is unsaved, and help for whatever is being pointed at.

/** @import { Form } from "./store.js" */

import { h } from "../dom.js";
import { describe } from "../link.js";
import { showTab } from "../shell/tabs.js";
import { toast } from "../shell/toast.js";
import { showSource } from "../source/panel.js";
import { pickMind, state } from "../state.js";
import { fieldOf, picker } from "./controls.js";
import { hiddenBy } from "./rows.js";
import { brief, own, spotAt, valueOf } from "./spot.js";
import { idle, send, store } from "./store.js";

const FILES = "(files)";

const view = { isListing: false, presetName: /** @type {string | undefined} */ (undefined), parent: FILES };

/** @param {Partial<typeof view>} changes */
function revise(changes) {
  Object.assign(view, changes);
  store.redraw();
}

export async function save() {
  await idle();
  const hidden = Object.entries(store.form.unsaved).filter(([, it]) => it.hidden_by);
  const { saved } = (await send("save")) ?? { saved: undefined };
  if (saved === null) toast("Nothing was saved: a file has changed the same value. Choose which to keep.", "warning");
  if (saved) toast(saved.length ? `Saved ${saved.join(", ")}` : "There is nothing to save.");
  if (saved && hidden.length) {
    toast(`Saved, but hidden for this agent by a later layer: ${hidden.map(([path]) => path).join(", ")}`, "warning");
  }
}

const presetNames = () => state.project?.minds[store.form.mind]?.presets ?? [];
const isTaken = () => presetNames().includes(view.presetName?.trim() ?? "");

/** @param {SubmitEvent} event */
async function savePreset(event) {
  event.preventDefault();
  // Only its own button overwrites, and a key never does.
  const overwrite = event.type === "click";
  if (isTaken() && !overwrite) return;
  const preset = { name: view.presetName?.trim(), parent: view.parent === FILES ? null : view.parent, overwrite };
  const { saved, presets } = (await send("save_preset", { preset })) ?? {};
  if (!saved) return;
  const worn = presets?.includes(preset.name ?? "") ? " The watched agent has it now." : "";
  toast(`Saved ${saved[0]}. The changes have moved into it.${worn}`);
  revise({ presetName: undefined });
}

function elsewhere() {
  return Object.entries(store.form.elsewhere).map(([mind, count]) => {
    const onclick = () => (pickMind(mind), showTab("methods"));
    return h("button", { class: "link warn elsewhere", "data-key": mind, onclick }, `${count} unsaved in ${mind}`);
  });
}

/** @param {Form["conflicts"][number]} conflict */
function conflictRow({ path, mine, theirs, orphaned }) {
  const keep = () => send("keep", { values: { [path]: theirs } });
  const take = () => send("change", { reverts: [path] });
  return h(
    "div",
    { class: "conflict", role: "alert", "data-key": `${path} ${JSON.stringify(theirs)}` },
    h("p", null, h("code", null, path), orphaned ? " has gone from its file." : " has been changed in its file too."),
    h(
      "div",
      { class: "row" },
      !orphaned && h("button", { class: "clip", "data-key": "keep", onclick: keep }, `Keep mine: ${brief(mine)}`),
      h(
        "button",
        { class: "clip", onclick: take },
        orphaned ? `Drop mine: ${brief(mine)}` : `Take the file's: ${brief(theirs)}`,
      ),
    ),
  );
}

function refusal() {
  const lines = store.refusal.map((problem) => {
    const { file, line } = problem;
    const onclick = () => file && showSource(file, line ?? 1);
    return h("p", { class: file && "placed", "data-key": describe(problem), onclick }, describe(problem));
  });
  const dismiss = { class: "tool", "aria-label": "Dismiss", onclick: () => ((store.refusal = []), store.redraw()) };
  return (
    lines.length > 0 &&
    h("div", { class: "refusal", role: "alert" }, h("div", { class: "grow" }, lines), h("button", dismiss, "×"))
  );
}

function unsavedList() {
  const rows = Object.entries(store.form.unsaved).map(([path, { value, written, hidden_by }]) => {
    const isRemoved = value === false && typeof written !== "boolean";
    const isPlain = typeof value !== "object" && written !== null;
    const how = isRemoved ? "removed" : isPlain ? `${brief(written)} → ${brief(value)}` : written ? "changed" : "added";
    return h(
      "div",
      { class: "row", "data-key": path },
      h("code", { class: "grow clip" }, path),
      hidden_by && h("span", { class: "chip warn", title: hiddenBy(hidden_by) }, "hidden once saved"),
      h("span", { class: "num" }, how),
      h(
        "button",
        { class: "tool", "aria-label": `Drop ${path}`, onclick: () => send("change", { reverts: [path] }) },
        "↺",
      ),
    );
  });
  return h("div", { class: "unsaved" }, rows);
}

function actions() {
  const changes = Object.values(store.form.unsaved);
  const [count, hidden] = [changes.length, changes.filter((it) => it.hidden_by).length];
  if (view.presetName !== undefined) {
    const oninput = (/** @type {Event} */ event) => revise({ presetName: fieldOf(event).value });
    return h(
      "form",
      { class: "actions row", onsubmit: savePreset },
      h("input", {
        class: "grow",
        "aria-label": "New preset's name",
        placeholder: "Name of the new preset",
        value: view.presetName,
        oninput,
      }),
      h("span", { class: "dim" }, "on"),
      picker("Builds on", [FILES, ...presetNames()], view.parent, (parent) => revise({ parent })),
      h("button", { class: "quiet", type: "button", onclick: () => revise({ presetName: undefined }) }, "Cancel"),
      isTaken()
        ? h("button", { class: "warn", type: "button", onclick: savePreset }, "Overwrite")
        : h("button", { class: "primary" }, "Save preset"),
    );
  }
  /** @param {string} text @param {Record<string, unknown>} attributes */
  const button = (text, attributes) => h("button", { "data-key": text, ...attributes }, text);
  const name = async () => {
    await idle();
    if (!Object.keys(store.form.unsaved).length) return toast("Change something first; a preset holds the changes.");
    // The presets that a game gives its own agents are not the designer's choice.
    const { game, presets = [] } = state.view?.setup ?? {};
    revise({ presetName: "", parent: (game === store.form.mind && presets.at(-1)) || FILES });
    /** @type {HTMLElement | null} */ (document.querySelector("#side > :not([hidden]) .actions input"))?.focus();
  };
  const list = { class: "fold", disabled: !count, "aria-expanded": String(view.isListing && count > 0) };
  return h(
    "div",
    { class: "actions row" },
    h(
      "button",
      { ...list, onclick: () => revise({ isListing: !view.isListing }) },
      h(
        "span",
        { class: "clip" },
        count ? `${count} unsaved` : `No changes${Object.keys(store.form.elsewhere).length ? " here" : ""}`,
        hidden > 0 && h("span", { class: "warn" }, `, ${hidden} hidden`),
      ),
    ),
    button("Revert all", {
      class: "quiet",
      disabled: !count,
      onclick: () => send("change", { reverts: Object.keys(store.form.unsaved) }),
    }),
    button("As preset…", { onclick: name }),
    // They stay enabled, or a click straight from a number that is being typed would be lost.
    button("Save", { class: count ? "primary" : "", title: "Write into the Method files (Ctrl+S)", onclick: save }),
  );
}

/** @param {(string | number)[] | undefined} keys */
function help(keys) {
  if (!keys)
    return h("div", { class: "help dim" }, "A change takes effect at once. Point at a value to see what it does.");
  const { field, node, parent, path } = spotAt(keys);
  const { min, max, unit } = field;
  const tunable = store.form.tunables[path];
  const facts = [
    field.type !== "list" && min !== null && max !== null && `${min} to ${max} ${unit}`.trim(),
    field.default !== null && `default ${brief(field.default)}`,
    tunable && `tunable ${tunable.join(" to ")}`,
  ];
  const curve = field.from === "curves" && own(store.declarations.curves, node?.value)?.help;
  const moves =
    keys[1] === "dials" &&
    valueOf(node)
      ?.moves?.map((/** @type {any} */ it) => it.path)
      .join(", ");
  return h(
    "div",
    { class: "help" },
    h(
      "div",
      { class: "row" },
      h(
        "code",
        { class: "grow clip" },
        keys
          .map((key) => (typeof key === "number" ? `[${key + 1}]` : `.${key}`))
          .join("")
          .slice(1),
      ),
      h("span", { class: "dim num" }, facts.filter(Boolean).join(" · ")),
    ),
    h("p", { class: "dim" }, curve || (moves && `Moves ${moves}`) || field.help || parent?.field.help),
  );
}

/** @param {(string | number)[] | undefined} pointed */
export function footer(pointed) {
  const isListing = view.isListing && Object.keys(store.form.unsaved).length > 0;
  return [
    h("div", { class: "decisions" }, refusal(), store.form.conflicts.map(conflictRow), elsewhere()),
    help(pointed),
    isListing && unsavedList(),
    actions(),
  ];
}
