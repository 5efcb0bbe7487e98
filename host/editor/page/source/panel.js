// The Source tab: any file of the project as text.

/** @import { Problem } from "../link.js" */

import { h } from "../dom.js";
import { call } from "../link.js";
import { patch } from "../shell/patch.js";
import { showTab } from "../shell/tabs.js";
import { attempt, toast } from "../shell/toast.js";
import { currentMind, on, state } from "../state.js";
import { sheet } from "./sheet.js";

const CHECK_MS = 500;
const MOST_COMPARED = 40;

/**
 * @typedef {object} Draft
 * @property {string} opened What was on disk when the designer started.
 * @property {string} text
 * @property {string} [theirs] What is on disk now, if that is something else again.
 * @property {boolean} isBuiltIn
 * @property {Problem[]} problems What would be wrong if it were saved.
 */

/** @type {Map<string, Draft>} */
const drafts = new Map();
const shown = { file: "", files: /** @type {string[]} */ ([]), project: state.project, checkTimer: 0 };
const [bar, notice, list] = [h("div", { class: "toolbar row" }), h("div"), h("div", { class: "faults" })];
const editor = sheet(typed);

/** @param {Draft | undefined} draft */
const isChanged = (draft) => draft !== undefined && draft.text !== draft.opened;

/** @returns {HTMLElement} */
export function sourcePanel() {
  const panel = h("div", { id: "source" }, bar, notice, editor.element, list);
  on("view", () => {
    if (panel.hidden) return;
    if (shown.project === state.project) return draw();
    shown.project = state.project;
    attempt(call("methods.files")).then((files) => (shown.files = files ?? shown.files));
    open(shown.file || (state.view?.errors.find((it) => it.file)?.file ?? `methods/${currentMind()}/plan.lua`));
  });
  addEventListener("keydown", (event) => {
    if (panel.hidden || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    save();
  });
  addEventListener("beforeunload", (event) => [...drafts.values()].some(isChanged) && event.preventDefault());
  return panel;
}

/**
 * @param {string} file
 * @param {number} line
 */
export async function showSource(file, line) {
  showTab("source");
  await open(file);
  editor.reveal(line);
}

/**
 * Reads a file afresh. What has been typed is never replaced unasked.
 * @param {string} file
 */
async function open(file) {
  if (file !== shown.file) editor.element.scrollTo(0, 0);
  shown.file = file;
  const read = await attempt(call("methods.read", { file }));
  if (!read) return draw();
  const [draft, text] = [drafts.get(file), read.text];
  if (draft && isChanged(draft) && text !== draft.text) draft.theirs = text === draft.opened ? undefined : text;
  else drafts.set(file, { opened: text, text, isBuiltIn: read.built_in, problems: [] });
  draw();
}

function typed() {
  const [file, draft] = [shown.file, drafts.get(shown.file)];
  if (!draft) return;
  const text = (draft.text = editor.area.value);
  draw();
  clearTimeout(shown.checkTimer);
  shown.checkTimer = setTimeout(async () => {
    const problems = await attempt(call("methods.check", { file, text }));
    if (problems && draft.text === text) draft.problems = problems;
  }, CHECK_MS);
}

/** @param {string} [over] The text on disk that the designer has agreed to replace. */
async function save(over) {
  const [file, draft] = [shown.file, drafts.get(shown.file)];
  if (!draft || !isChanged(draft)) return;
  const { text } = draft;
  const written = await attempt(call("methods.write", { file, text, opened: over ?? draft.opened }));
  if (!written) return;
  draft.theirs = written.theirs;
  if (written.theirs !== undefined) return toast(`Not saved: ${file} has changed on disk`, "warning");
  Object.assign(draft, { opened: text, isBuiltIn: false });
  toast(written.ejected ? `Ejected and saved ${written.file}` : `Saved ${file}`);
  // With a mod loaded, a stock script is ejected into that.
  if (written.file !== file) {
    drafts.delete(file);
    open(written.file);
  }
}

function discard() {
  drafts.delete(shown.file);
  open(shown.file);
}

function draw() {
  const draft = drafts.get(shown.file);
  if (editor.area.value !== (draft?.text ?? "")) editor.area.value = draft?.text ?? "";
  editor.area.readOnly = !draft;
  const problems = (isChanged(draft) ? draft?.problems : state.view?.errors) ?? [];
  editor.paint(problems.filter(({ file }) => file === shown.file));
  patch(bar, toolbar(draft));
  patch(notice, draft?.theirs !== undefined && conflict(draft.text, draft.theirs));
  patch(list, problems.map(fault));
}

/** @param {Draft | undefined} draft */
function toolbar(draft) {
  const broken = (state.view?.errors ?? []).flatMap(({ file }) => file ?? []);
  const files = [...new Set([...shown.files, ...broken, shown.file])].filter(Boolean).sort();
  /** @param {string} file */
  const option = (file) => {
    const note = isChanged(drafts.get(file)) ? " (unsaved)" : broken.includes(file) ? " (error)" : "";
    return h("option", { value: file, selected: file === shown.file }, file + note);
  };
  /** @param {Event} event */
  const onchange = ({ target }) => {
    const select = /** @type {HTMLSelectElement} */ (target);
    select.blur();
    open(select.value);
  };
  const folders = [...Map.groupBy(files, (file) => file.replace(/\/[^/]*$/, ""))];
  const groups = folders.map(([label, files]) => h("optgroup", { label }, files.map(option)));
  return [
    h("select", { class: "grow", "aria-label": "File", onchange }, groups),
    draft?.isBuiltIn &&
      h("span", { class: "chip dim", title: "Saving an edit to a stock script ejects it" }, "built in"),
    h("button", { class: "quiet", disabled: !isChanged(draft), onclick: discard }, "Discard"),
    h("button", { class: "primary", disabled: !isChanged(draft), title: "Ctrl+S", onclick: () => save() }, "Save"),
  ];
}

/**
 * @param {string} mine
 * @param {string} theirs
 */
function conflict(mine, theirs) {
  /** @param {string} text @param {string} other @param {string} whose */
  const only = (text, other, whose) => {
    const common = new Set(other.split("\n"));
    const lines = text
      .split("\n")
      .flatMap((line, index) => (common.has(line) ? [] : `${whose} ${index + 1}: ${line.trim()}`));
    return lines.slice(0, MOST_COMPARED).join("\n");
  };
  return h(
    "div",
    { class: "conflict", role: "alert" },
    h("p", null, "This file has changed on disk since you opened it."),
    h(
      "div",
      { class: "compared" },
      h("pre", { class: "warn" }, only(theirs, mine, "disk")),
      h("pre", { class: "mine" }, only(mine, theirs, "mine")),
    ),
    h(
      "div",
      { class: "row" },
      h("button", { "data-key": "mine", onclick: () => save(drafts.get(shown.file)?.theirs) }, "Save mine over it"),
      h("button", { onclick: discard }, "Take the disk's"),
    ),
  );
}

/** @param {Problem} problem */
function fault({ file, line, message }) {
  const place = file && `${file === shown.file ? "line " : `${file}:`}${line ?? 1}`;
  const attributes = { "data-key": `${file}:${line}`, onclick: () => file && showSource(file, line ?? 1) };
  return h("button", attributes, h("code", null, place), " ", message);
}
