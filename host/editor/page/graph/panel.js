// The Graph tab: the watched agent's behaviour graph above, and the selected node or the parameters below.

/** @import { Watched } from "../why/parts.js" */
/** @import { Command } from "./commands.js" */
/** @import { Row } from "./tree.js" */

import { h } from "../dom.js";
import { showMindIn } from "../methods/follow.js";
import { footer } from "../methods/footer.js";
import { store } from "../methods/store.js";
import { wish } from "../shell/feed.js";
import { patch } from "../shell/patch.js";
import { offerTab } from "../shell/tabs.js";
import { toast } from "../shell/toast.js";
import { clock, entityName } from "../shell/words.js";
import { on, state } from "../state.js";
import { action } from "../why/parts.js";
import { move, takesChildren } from "./build.js";
import { commandsFor } from "./commands.js";
import { hasForm, isRerooted, nodeForm, nodeTools, setRoot } from "./node.js";
import { Outline, hasGraph } from "./outline.js";
import { paramRows, stimulusChips } from "./params.js";
import { folding, rowsOf, tree } from "./tree.js";

/** Numbers that change faster than this cannot be read. */
const UPDATE_MS = 90;
const AWAITED_MS = 3000;

const view = {
  /** The key of the node whose values are shown. With none, the parameters are. */
  selected: /** @type {string | undefined} */ (undefined),
  dragged: /** @type {Row | undefined} */ (undefined),
  pointed: /** @type {(string | number)[] | undefined} */ (undefined),
  /** The running leaf that was last scrolled to. */
  tip: /** @type {string | undefined} */ (undefined),
  root: "",
  /** A node to select once it is in the tree, and until when to look for it. */
  awaited: { name: "", until_ms: 0 },
};

/** @type {Row[]} */
let rows = [];
/** @type {Command[]} */
let commands = [];

const head = h("header");
const branches = h("div", { class: "tree", role: "tree", "aria-label": "Behaviour graph" });
const building = h("div", { class: "building row", role: "toolbar", "aria-label": "Build" });
const [bar, form, foot] = [h("div", { class: "bar row" }), h("div", { class: "form" }), h("footer")];

/** @returns {HTMLElement} */
export function graphPanel() {
  const lower = h("div", { class: "values", onpointerover: point, onfocusin: point }, bar, form, foot);
  const panel = h("div", { id: "graph", hidden: true }, head, branches, building, lower);
  let drawn_ms = 0;
  showMindIn(panel, draw, () => state.view?.watched?.mind);
  on("view", () => {
    offerTab("graph", hasGraph(state.view?.watched));
    if (panel.hidden || performance.now() - drawn_ms < UPDATE_MS) return;
    drawn_ms = performance.now();
    store.redraw();
  });
  branches.addEventListener("click", click);
  branches.addEventListener("dblclick", (event) => isOn(event, "button") || toggle(rowAt(event)));
  branches.addEventListener("keydown", press);
  listenForDrags();
  return panel;
}

function draw() {
  const watched = state.view?.watched;
  if (!watched || !hasGraph(watched) || view.dragged) return;
  const outline = new Outline(watched);
  if (outline.plan.root !== view.root) {
    // Every branch has another place now.
    Object.assign(view, { root: outline.plan.root, selected: undefined });
    folding.chosen.clear();
    branches.scrollTop = 0;
  }
  const [isPointedAt, hadFocus] = [branches.matches(":hover"), branches.matches(":focus-within")];
  rows = rowsOf(outline, watched, isPointedAt);
  selectAwaited(outline);
  const selected = selectedRow();
  const subject = (selected ?? rows[0])?.branch;
  commands = hasForm() && subject ? commandsFor(subject, outline, follow) : [];
  patch(building, commands.map(commandButton));
  patch(head, heading(watched, outline));
  patch(branches, tree(rows, outline, watched, selected?.branch));
  // A row that moves loses the focus.
  if (hadFocus && !branches.matches(":focus-within")) focusSelected();
  patch(
    bar,
    selected
      ? [
          h("b", { class: "grow clip" }, selected.branch.name),
          nodeTools(selected.branch, outline),
          h("button", { class: "tool", "aria-label": "Back to the parameters", onclick: () => select(undefined) }, "×"),
        ]
      : [h("h3", { class: "grow" }, "Parameters"), h("span", { class: "dim" }, "Click a node for its values")],
  );
  patch(form, selected ? nodeForm(selected, outline) : paramRows(outline.plan, watched));
  foot.className = selected ? "" : "brief";
  patch(foot, hasForm() && footer(view.pointed));

  const tip = branches.querySelector(".tip");
  const key = tip?.getAttribute("data-key") ?? undefined;
  if (key !== view.tip && !isPointedAt && !selected) tip?.scrollIntoView({ block: "nearest" });
  view.tip = key;
}

/**
 * @param {Watched} watched
 * @param {Outline} outline
 */
function heading(watched, { plan }) {
  const { agent, alive, presets, squad, order, styles } = watched;
  /** @type {(text: string, title: string, showsAll: boolean) => HTMLElement} */
  const mode = (text, title, showsAll) => {
    const onclick = () => {
      Object.assign(folding, { showsAll, chosen: new Map() });
      select(undefined);
    };
    return h(
      "button",
      { class: "action", title, "aria-pressed": String(folding.showsAll === showsAll), onclick },
      text,
    );
  };
  return [
    h(
      "div",
      { class: "row" },
      h("h2", { class: "clip" }, entityName(agent)),
      h("span", { class: "dim clip grow" }, presets.join(" · ")),
      !alive && h("span", { class: "chip bad" }, "dead"),
      wish.at !== undefined && h("span", { class: "chip warn num" }, `as at ${clock(state.view?.time ?? 0)}`),
      mode("Running", "Open only the branches that are running", false),
      mode("All", "Open every branch", true),
    ),
    h(
      "div",
      { class: "direction row" },
      stimulusChips(watched),
      squad &&
        h("span", { class: "chip", title: "Its squad, and that squad's order" }, `${squad}: ${order ?? "no order"}`),
      styles.map((/** @type {string} */ it) =>
        h("span", { class: "chip by-style", title: "A style that it wears" }, it),
      ),
    ),
    isRerooted() &&
      h(
        "div",
        { class: "rerooted row warn" },
        h("span", { class: "grow clip" }, `This agent runs only ${plan.root}.`),
        action("Restore the root", "Run the whole graph again", () => setRoot(null)),
      ),
  ];
}

const selectedRow = () => rows.find(({ branch }) => branch.key === view.selected);

/** @type {(event: Event, selector: string) => Element | null} */
const isOn = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {Event} event */
function rowAt(event) {
  const key = isOn(event, ".node")?.getAttribute("data-key");
  return rows.find(({ branch }) => branch.key === key);
}

/** @param {Event} event */
function point(event) {
  const keys = isOn(event, "[data-spot]")?.getAttribute("data-spot");
  if (keys) view.pointed = JSON.parse(keys);
}

/** @param {Row | undefined} row */
function select(row, awaited = { name: "", until_ms: 0 }) {
  view.awaited = awaited;
  [view.selected, view.pointed] = [row?.branch.key, undefined];
  // It stays in sight when its branch stops running.
  for (let above = row?.branch.parent; above; above = above.parent) folding.chosen.set(above.key, true);
  store.redraw();
  focusSelected();
}

function focusSelected() {
  /** @type {HTMLElement | null} */ (branches.querySelector('[aria-selected="true"]'))?.focus();
}

/** @param {Row | undefined} row */
function toggle(row) {
  if (row) folding.chosen.set(row.branch.key, !row.isOpen);
  store.redraw();
}

/** @param {string} name */
function follow(name) {
  view.awaited = { name, until_ms: performance.now() + AWAITED_MS };
}

/**
 * Opens the way to a node that has just been made or moved, and selects it.
 * @param {Outline} outline
 */
function selectAwaited({ places }) {
  const { name, until_ms } = view.awaited;
  if (performance.now() > until_ms || selectedRow()?.branch.name === name) return;
  const parents = places.get(name)?.map(({ parent }) => parent) ?? [];
  const row = rows.find(({ branch }) => branch.name === name);
  for (const { branch } of rows.filter(({ branch }) => !row && parents.includes(branch.name))) {
    folding.chosen.set(branch.key, true);
  }
  if (row) queueMicrotask(() => select(row, view.awaited));
}

/** @param {Command | undefined} command */
function carryOut(command) {
  if (command?.barred) toast(command.barred, "warning");
  else command?.run();
}

/** @param {Command} command */
function commandButton({ text, label, key, barred }) {
  const title = barred || `${label} (${key.length === 1 ? key.toUpperCase() : key})`;
  const onclick = () => carryOut(commands.find((it) => it.label === label));
  return h(
    "button",
    { class: "action", "data-key": label, "aria-label": label, "aria-disabled": barred && "true", title, onclick },
    text,
  );
}

/** @param {MouseEvent} event */
function click(event) {
  if (isOn(event, ".twist")) toggle(rowAt(event));
  else if (!isOn(event, ".break")) select(rowAt(event));
}

/** @param {KeyboardEvent} event */
function press(event) {
  const [row, steps] = [rowAt(event), { ArrowUp: -1, ArrowDown: 1 }[event.key]];
  const command = commands.find(({ key }) => key === `${event.altKey ? "Alt+" : ""}${event.key}`);
  if (!row || event.ctrlKey || event.metaKey) return;
  if (command) carryOut(command);
  else if (steps) select(rows[rows.indexOf(row) + steps] ?? row);
  else if (event.key === "Enter" && !isOn(event, "button")) toggle(row);
  else if (event.key === "Escape") select(undefined);
  else return;
  event.preventDefault();
}

/** A node can be dropped above or below any that is among a node's children, or on one that takes children. */
function listenForDrags() {
  /** @param {DragEvent} event */
  const placeAt = (event) => {
    const [branch, box] = [rowAt(event)?.branch, isOn(event, ".node")?.getBoundingClientRect()];
    if (!branch || !box || !view.dragged || `${branch.key}/`.startsWith(`${view.dragged.branch.key}/`))
      return undefined;
    const share = (event.clientY - box.top) / box.height;
    if (takesChildren(branch) && (branch.place === undefined || Math.abs(share - 0.5) < 0.2)) {
      return { mark: "into", into: branch.name, at: branch.node.children.length };
    }
    if (!branch.parent || branch.place === undefined) return undefined;
    return { mark: share < 0.5 ? "above" : "below", into: branch.parent.name, at: branch.place + Number(share >= 0.5) };
  };
  const unmark = () => branches.querySelector("[data-drop]")?.removeAttribute("data-drop");
  branches.addEventListener("dragstart", (event) => (view.dragged = hasForm() ? rowAt(event) : undefined));
  branches.addEventListener("dragover", (event) => {
    const place = placeAt(event);
    unmark();
    if (!place) return;
    event.preventDefault();
    isOn(event, ".node")?.setAttribute("data-drop", place.mark);
  });
  branches.addEventListener("drop", (event) => {
    const place = placeAt(event);
    event.preventDefault();
    if (view.dragged && place) move(view.dragged.branch, place.into, place.at);
  });
  branches.addEventListener("dragend", () => (view.dragged = undefined));
}
