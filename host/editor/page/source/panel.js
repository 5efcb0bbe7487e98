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
const CLASH = "This file has changed on disk, on lines that you have changed too. Settle each; all else is merged.";

/**
 * @typedef {object} Draft
 * @property {string} opened What was on disk when it was last read.
 * @property {string} text
 * @property {boolean} [isMerging] Whether it has clashes with the disk's text.
 * @property {boolean} isBuiltIn
 * @property {Problem[]} problems What would be wrong if it were saved.
 */

/** @type {Map<string, Draft>} */
const drafts = new Map();
const shown = { file: "", files: /** @type {string[]} */ ([]), project: state.project, checkTimer: 0, mind: "" };
const [bar, notice, list] = [h("div", { class: "toolbar row" }), h("div"), h("div", { class: "faults" })];
const editor = sheet(typed);

/** @param {Draft | undefined} draft */
const isChanged = (draft) => draft !== undefined && draft.text !== draft.opened;

/** @returns {HTMLElement} */
export function sourcePanel() {
  const panel = h("div", { id: "source" }, bar, notice, editor.element, list);
  on("view", () => {
    if (panel.hidden) return;
    if (
      shown.mind !== currentMind() &&
      !isChanged(drafts.get(shown.file)) &&
      shown.file.startsWith(`methods/${shown.mind}/`)
    ) {
      open(`methods/${currentMind()}/plan.lua`);
    }
    shown.mind = currentMind() ?? "";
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
 * Reads a file afresh. What has been typed is merged with whatever has changed on disk.
 * @param {string} file
 */
async function open(file) {
  shown.file = file;
  const read = await attempt(call("methods.read", { file }));
  const draft = drafts.get(file);
  if (read && !draft) drafts.set(file, { opened: read.text, text: read.text, isBuiltIn: read.built_in, problems: [] });
  else if (read && draft && !isChanged(draft))
    Object.assign(draft, { opened: read.text, text: read.text, isBuiltIn: read.built_in });
  else if (read && draft && draft.opened !== read.text) await merge(file, draft);
  draw();
}

/**
 * Clashes are settled before any further change is merged, or the disk's side of them would be lost.
 * @param {string} file
 * @param {Draft} draft
 */
async function merge(file, draft) {
  const { text, opened } = draft;
  const merged = !draft.isMerging && (await attempt(call("methods.merge", { file, text, opened })));
  if (!merged || file !== shown.file || draft.opened !== opened) return;
  if (draft.text !== text) return merge(file, draft);
  Object.assign(draft, { text: merged.text, opened: merged.disk });
  editor.show(file, draft);
  if (merged.text === merged.theirs) return toast(`What changed on disk in ${file} is merged with yours.`);
  editor.setAgainst(merged.theirs);
  draft.isMerging = true;
}

function typed() {
  const [file, draft] = [shown.file, drafts.get(shown.file)];
  if (!draft || editor.draft() !== draft) return;
  if (draft.isMerging && editor.clashes() === 0) {
    draft.isMerging = false;
    setTimeout(() => (editor.setAgainst(undefined), open(file)));
  }
  if (draft.text === editor.text()) return;
  const text = (draft.text = editor.text());
  clearTimeout(shown.checkTimer);
  shown.checkTimer = setTimeout(async () => {
    const problems = await attempt(call("methods.check", { file, text }));
    if (problems && draft.text === text) draft.problems = problems;
  }, CHECK_MS);
}

async function save() {
  const [file, draft] = [shown.file, drafts.get(shown.file)];
  if (draft?.isMerging) return toast("Not saved: settle each clash with the disk's text first.", "warning");
  if (!draft || !isChanged(draft)) return;
  const { text, opened } = draft;
  const written = await attempt(call("methods.write", { file, text, opened }));
  if (!written) return;
  if (written.has_changed) {
    await merge(file, draft);
    return void (draft.opened !== opened && save());
  }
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
  editor.element.hidden = !draft;
  if (draft) editor.show(shown.file, draft);
  const problems = (isChanged(draft) ? draft?.problems : state.view?.errors) ?? [];
  editor.paint(problems.filter(({ file }) => file === shown.file));
  patch(bar, toolbar(draft));
  patch(notice, draft?.isMerging && h("p", { class: "conflict", role: "alert" }, CLASH));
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
    h("button", { class: "primary", disabled: !isChanged(draft), title: "Ctrl+S", onclick: save }, "Save"),
  ];
}

/** @param {Problem} problem */
function fault({ file, line, message }) {
  const place = file && `${file === shown.file ? "line " : `${file}:`}${line ?? 1}`;
  const attributes = { "data-key": `${file}:${line}`, onclick: () => file && showSource(file, line ?? 1) };
  return h("button", attributes, h("code", null, place), " ", message);
}
