// The graph, drawn as a tree: the running path lit, and beside each node that was passed over, why.

/** @import { Child } from "../dom.js" */
/** @import { Entry } from "../state.js" */
/** @import { Watched } from "../why/parts.js" */
/** @import { Branch, Outline } from "./outline.js" */
/** @import { Judgement } from "./reasons.js" */

import { h } from "../dom.js";
import { breakDot } from "../intercept/breakpoints.js";
import { store } from "../methods/store.js";
import { outcomeTone, planColor } from "../shell/colors.js";
import { entityName } from "../shell/words.js";
import { state } from "../state.js";
import { gist, judgementsOf, reasonFor } from "./reasons.js";

/**
 * @typedef {object} Row
 * @property {Branch} branch
 * @property {string[]} guides The classes of the lines on its left, outermost first.
 * @property {boolean} isOpen
 * @property {boolean} leadsOn Whether a child of it is running.
 * @property {boolean} isJudged Whether the last think could have come upon it here.
 * @property {Judgement} [judgement]
 */

/** For how long a node shows how it ended. */
const GLOW_S = 1.5;

const MARKS = /** @type {Record<string, string>} */ ({
  prioritized: "≡",
  sequential: "→",
  sequence: "→",
  looping: "↻",
  repeat: "↻",
  retry: "↻",
  selector: "?",
  states: "⇄",
  parallel: "∥",
  probabilistic: "%",
  one_off: "1",
  scored: "#",
  custom: "ƒ",
  invert: "¬",
  goal: "◎",
  joint: "&",
  firing_position: "◇",
  subgraph: "↳",
  call: "↳",
  zone: "□",
  impulse: "!",
});

export const folding = {
  /** Whether branches that are not running are open too. */
  showsAll: false,
  /**
   * The branches that have been opened or closed by hand.
   * @type {Map<string, boolean>}
   */
  chosen: new Map(),
  /**
   * Those that are open for running. They hold still under the pointer, or a click would miss.
   * @type {Set<string>}
   */
  running: new Set(),
};

/**
 * @param {Outline} outline
 * @param {Watched} watched
 * @param {boolean} isPointedAt
 * @returns {Row[]}
 */
export function rowsOf(outline, watched, isPointedAt) {
  const [judgements, opened] = [judgementsOf(watched), new Set()];
  /** @type {Row[]} */
  const rows = [];
  if (!isPointedAt) folding.running.clear();

  /** @type {(branch: Branch, guides: string[], inherited: string[], isJudged: boolean) => void} */
  const add = (branch, guides, inherited, isJudged) => {
    const { key, name, frame, links, node, stimulus } = branch;
    if (frame && !isPointedAt) folding.running.add(key);
    // Opening every place of every shared node could take more rows than there is memory for.
    const isUsual = folding.running.has(key) || rows.length === 0 || (folding.showsAll && !opened.has(name));
    const isOpen = links.length > 0 && (folding.chosen.get(key) ?? isUsual);
    const judgement = isJudged && (!stimulus || liveStimulus(watched, stimulus)) ? judgements.get(name) : undefined;
    const below = isOpen ? outline.below(branch) : [];
    const running = below.findLastIndex((it) => it.frame);
    rows.push({ branch, guides, isOpen, isJudged, judgement, leadsOn: running >= 0 });
    if (isOpen) opened.add(name);
    below.forEach((child, place) => {
      const onward = place === below.length - 1 ? "" : place < running ? "down lit" : "down";
      const elbow = `${onward} elbow ${child.frame ? "taken" : ""}`;
      // A shared node's judgement belongs only where the planner came upon it.
      const isOutranked = node.type === "prioritized" && running >= 0 && place > running;
      const isReached = frame ? !isOutranked : ["no_child", "no_chain"].includes(judgement?.unmet ?? "");
      add(child, [...inherited, elbow], [...inherited, onward], isReached);
    });
  };
  outline.tops().forEach((top, place) => add(top, [], [], place === 0));
  return rows;
}

/**
 * @param {Watched} watched
 * @param {string} name
 * @returns {{ until_s: number } | undefined}
 */
function liveStimulus({ lists }, name) {
  return lists.stimuli?.find((/** @type {{ stimulus: string }} */ it) => it.stimulus === name);
}

/**
 * @param {Row[]} rows
 * @param {Outline} outline
 * @param {Watched} watched
 * @param {Branch | undefined} selected
 * @returns {Child}
 */
export function tree(rows, outline, watched, selected) {
  const { time = 0, held } = state.view ?? {};
  const recent = state.endings.filter(({ t, agent }) => agent === watched.agent && t <= time && time - t < GLOW_S);
  const endings = new Map(recent.map((it) => [it.name, it]));
  const heldName = held?.stage === "plan" && held.proposal.agent === watched.agent && held.proposal.name;
  const firstLoose = rows.find((row, place) => place > 0 && !row.branch.parent);
  return rows.map((row) => {
    const { branch, guides, isOpen, leadsOn } = row;
    const { key, name, node, frame, links, stimulus } = branch;
    const ending = frame || !row.isJudged ? undefined : endings.get(name);
    const isAbsent = stimulus && !liveStimulus(watched, stimulus);
    const isEdited = Object.keys(store.form?.unsaved ?? {}).some((it) => `${it}.`.startsWith(`plan.nodes.${name}.`));
    const classes = {
      running: frame,
      tip: frame && !frame.below.length,
      absent: isAbsent,
      held: name === heldName,
      twin: name === selected?.name,
      edited: isEdited,
    };
    const fold = { class: "twist", tabindex: -1, "aria-label": `${isOpen ? "Close" : "Open"} ${name}` };
    return [
      row === firstLoose && h("h3", null, "Not under the root"),
      h(
        "div",
        {
          class: ["node", ...Object.entries(classes).flatMap(([it, isSo]) => (isSo ? it : []))].join(" "),
          role: "treeitem",
          tabindex: key === (selected ?? rows[0].branch).key ? 0 : -1,
          draggable: (branch.place !== undefined || (!branch.parent && row !== rows[0])) && "true",
          "data-key": key,
          "aria-label": name,
          "aria-level": guides.length + 1,
          "aria-selected": String(key === selected?.key),
          "aria-expanded": links.length > 0 && String(isOpen),
          "aria-current": Boolean(frame) && "true",
          style: `--color: ${planColor(name)}`,
        },
        breakDot("plan", name),
        guides.map((guide) => h("i", { class: `guide ${guide}` })),
        h(
          "span",
          { class: `knot ${isOpen ? "down" : ""} ${leadsOn ? "lit" : ""}` },
          links.length > 0
            ? h("button", fold, MARKS[node.type] ?? "·")
            : h("i", { class: MARKS[node.type] ? "sign" : "leaf" }, MARKS[node.type]),
        ),
        h("b", { class: "name clip", title: node.note }, name),
        badges(branch, outline),
        h("span", { class: "what clip" }, gist(name, node), links.length > 0 && !isOpen && ` · ${links.length}`),
        waysOut(branch),
        ending && endMark(ending, time),
        name === heldName ? h("span", { class: "chip warn" }, "about to start") : standing(row, outline, watched),
      ),
    ];
  });
}

/**
 * Where a state's transitions lead.
 * @param {Branch} branch
 */
function waysOut({ name, parent }) {
  /** @type {[string, Record<string, any>][]} */
  const all = Object.entries(parent?.node.transitions ?? {});
  const own = all.filter(([, { from, to }]) => (from?.length ? from.includes(name) : to !== name));
  const ends = new Set(own.map(([, { to, ends }]) => to ?? ends));
  const title = own.map(([key, { to, ends }]) => `${key} › ${to ?? ends}`).join("\n");
  return own.length > 0 && h("span", { class: "leads clip", title }, `› ${[...ends].join(", ")}`);
}

/**
 * @param {Entry} ending
 * @param {number} time
 */
function endMark({ outcome, t }, time) {
  const style = `opacity: ${(1 - (time - t) / GLOW_S).toFixed(2)}`;
  return h("span", { class: `ended ${outcomeTone(outcome)}`, style }, outcome);
}

/**
 * @param {Branch} branch
 * @param {Outline} outline
 */
function badges({ name, isCustom, role, zone, event }, { places }) {
  const parents = places.get(name)?.map(({ parent }) => parent) ?? [];
  /** @type {(text: string, title: string, sort?: string) => HTMLElement} */
  const badge = (text, title, sort = "") => h("span", { class: `badge clip ${sort}`, title }, text);
  return [
    event && badge(`↯ ${event}`, `A stimulus: ${event} puts it here for a moment`, "event"),
    isCustom && badge("custom", "This character inserts it here"),
    role && badge(`as ${role}`, `The part of the role ${role}`),
    zone && badge(`in ${zone}`, `The zone ${zone} makes those inside it run this`),
    parents.length > 1 && badge(`×${parents.length}`, `Shared: it hangs under ${parents.join(", ")}`, "shared"),
  ];
}

/**
 * @param {Row} row
 * @param {Outline} outline
 * @param {Watched} watched
 */
function standing({ branch: { frame, parent, stimulus }, judgement }, { plan }, watched) {
  const time = state.view?.time ?? 0;
  if (frame) {
    const aim = frame.target !== false && frame.target !== parent?.frame?.target && `${entityName(frame.target)} · `;
    const score = judgement && !judgement.unmet && `scores ${judgement.score.toFixed(2)} · `;
    const lasted = frame.started_s < 0 ? "waits for its lock" : `${Math.max(0, time - frame.started_s).toFixed(1)} s`;
    return h("span", { class: "lasted num" }, score, aim, lasted);
  }
  const live = stimulus && liveStimulus(watched, stimulus);
  const reason = judgement && reasonFor(judgement, plan);
  return [
    live && h("span", { class: "chip warn num" }, `${Math.max(0, live.until_s - time).toFixed(1)} s left`),
    reason && h("span", { class: `reason chip clip num by-${reason.sort}`, title: reason.full }, reason.brief),
  ];
}
