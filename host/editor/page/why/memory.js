// Observe and retrieve: what the agent believes, and which of it comes to mind.

/** @import { Watched } from "./parts.js" */

import { h, short } from "../dom.js";
import { currentGame, editAgent, isLocked, marked, valueAt } from "../shell/agent.js";
import { SERIES } from "../shell/colors.js";
import { field, menu } from "../shell/controls.js";
import { entityName, pairs, show, signed } from "../shell/words.js";
import { state } from "../state.js";
import { action, meter, note, stage, steady } from "./parts.js";

/** @typedef {{ memory: Record<string, any>, key: string, score?: number, parts: [string, number][] }} Row */

/** The list is this long until it is opened, so that what lies below it holds still. */
const ROWS = 5;
const PART_COLORS = [SERIES[4], SERIES[7], SERIES[6], SERIES[5], SERIES[2]];
/** The host's own fields, which are shown in other ways or not at all. */
const BOOKKEEPING = ["id", "name", "kind", "pos", "age_s", "distance_m", "salience", "bias", "ready_at_s"];

let showsAll = false;

/** @param {Watched} watched */
export function memorySection(watched) {
  const ranked = rank(watched);
  const retrievable = ranked.filter(({ memory }) => memory.id !== undefined && typeof memory.salience === "number");
  const retrieved = retrievable.slice(0, valueAt("retrieve.count"));
  const best = Math.max(...ranked.map(({ score }) => score ?? 0));
  const rows = steady("Memory", ranked, ({ key }) => key).filter(
    ({ memory }, place) => showsAll || place < ROWS || isPicked(memory),
  );
  const parts = ranked.find((row) => row.parts.length)?.parts ?? [];
  return stage(
    "Memory",
    [
      note(`${retrieved.length} of ${ranked.length} come to mind`),
      parts.map(([name], nth) =>
        h(
          "span",
          { class: "part" },
          h("i", { class: "swatch", style: `color: ${PART_COLORS[nth % PART_COLORS.length]}` }),
          name,
        ),
      ),
    ],
    h(
      "div",
      { class: "memories", style: `min-height: ${Math.min(ROWS, valueAt("retrieve.count") ?? ROWS) * 22}px` },
      !rows.length && h("p", { class: "dim" }, "It remembers nothing."),
      rows.map((row) => memoryRow(row, watched, best, retrieved.includes(row))),
    ),
    stranger(watched),
    h(
      "button",
      { class: "more quiet", disabled: ranked.length <= ROWS, onclick: () => (showsAll = !showsAll) },
      showsAll || ranked.length <= ROWS ? "Show fewer" : `Show all ${ranked.length}`,
    ),
  );
}

/** @param {Record<string, any>} memory */
function isPicked({ id }) {
  return id !== undefined && id === marked.picked;
}

/**
 * Entities by their retrieval score, and then Reviews and events, which are only ever asked for by name.
 * @param {Watched} watched
 * @returns {Row[]}
 */
function rank({ memory, retrieval }) {
  const scores = new Map(retrieval.map((/** @type {any} */ it) => [it.target, it]));
  /** @type {Row[]} */
  const rows = memory.map((/** @type {any} */ memory) => {
    const working = memory.id === undefined ? undefined : scores.get(memory.id);
    const key = `${memory.kind} ${memory.id ?? memory.name}`;
    return { memory, key, score: working?.score, parts: Object.entries(working?.parts ?? {}) };
  });
  const order = (/** @type {Row} */ { memory }) => (memory.id === undefined ? -2e9 : (memory.salience ?? -1e9));
  return rows.sort((a, b) => order(b) - order(a));
}

/**
 * @param {Row} row
 * @param {Watched} watched
 * @param {number} best
 * @param {boolean} isRetrieved
 */
function memoryRow({ memory, key, score, parts }, watched, best, isRetrieved) {
  const { id, kind, age_s, distance_m } = memory;
  const declared = Object.keys(currentGame()?.kinds[kind]?.properties ?? {}).filter((name) => name in memory);
  const facts = pairs(Object.fromEntries(declared.map((name) => [name, memory[name]])));
  const about =
    id === undefined
      ? memory.score !== undefined && signed(memory.score)
      : `${facts && `${facts} · `}${distance_m.toFixed(distance_m < 10 ? 1 : 0)} m`;
  const slices = parts.map(([name, size], nth) => ({
    size,
    color: PART_COLORS[nth % PART_COLORS.length],
    title: `${name} ${short(size)}`,
  }));
  const isWaiting = id !== undefined && memory.ready_at_s > (state.view?.time ?? 0);
  const line = h(
    "button",
    {
      class: `line num ${isRetrieved ? "" : "faint"}`,
      "aria-expanded": String(isPicked(memory)),
      disabled: id === undefined,
      onclick: () => (marked.picked = marked.picked === id ? undefined : id),
      onpointerenter: () => (marked.pointed = id),
    },
    h(
      "span",
      { class: "name clip" },
      key,
      id === watched.target && h("span", { class: "aim", title: "Its target" }, " ◎"),
    ),
    h("span", { class: "dim clip" }, isWaiting ? "not yet reacted to" : about),
    h(
      "span",
      { class: "dim end", title: "Time since it was last sensed" },
      age_s < 1 ? "now" : `${Math.round(age_s)} s`,
    ),
    meter(slices, best),
    h("span", { class: "end" }, score?.toFixed(2)),
  );
  return h("div", { "data-key": key }, line, isPicked(memory) && beliefs(memory));
}

/**
 * A memory's fields, to be changed, beside the truth.
 * @param {Record<string, any>} memory
 */
function beliefs(memory) {
  const about = memory.id;
  const entity = state.view?.entities.find(({ id }) => id === about);
  const locked = { disabled: isLocked() };
  const numeric = { type: "number", step: "any", required: true, ...locked };
  /** @type {(name: string, value: unknown) => void} */
  const believe = (name, value) => void editAgent("believe", { about, fields: { [name]: value } });

  /** @param {string} name */
  const control = (name) => {
    const [value, label] = [memory[name], `Believed ${name}`];
    if (typeof value === "number") return field(label, short(value), (text) => believe(name, Number(text)), numeric);
    if (typeof value === "string") return field(label, value, (text) => believe(name, text), locked);
    if (typeof value !== "boolean") return show(value);
    return menu(label, ["true", "false"], String(value), (text) => believe(name, text === "true"), locked);
  };
  /** @type {(axis: string, nth: number) => HTMLElement} */
  const coordinate = (axis, nth) => {
    const pos = () => state.view?.watched?.memory.find((/** @type {any} */ it) => it.id === about)?.pos ?? memory.pos;
    return field(
      `Believed ${axis}`,
      memory.pos[nth].toFixed(1),
      (text) => believe("pos", pos().with(nth, Number(text))),
      numeric,
    );
  };
  /** @type {(name: string, belief: HTMLElement | string, truth: unknown) => HTMLElement} */
  const row = (name, belief, truth) =>
    h(
      "tr",
      { "data-key": name },
      h("td", { class: "dim" }, name),
      h("td", null, belief),
      h("td", null, truth !== undefined && show(truth)),
    );

  /** @type {Record<string, unknown>} */
  const truths = { ...entity?.props, alive: entity?.alive };
  const names = Object.keys(memory).filter((name) => !BOOKKEEPING.includes(name));
  const { true: known = [], false: own = [] } = Object.groupBy(names, (name) => String(name in truths));
  return h(
    "div",
    { class: "detail" },
    h(
      "table",
      { class: "num" },
      h("tr", null, h("th"), h("th", null, "Believed"), h("th", null, entity ? "True" : "It is gone")),
      known.map((name) => row(name, control(name), truths[name])),
      row("x", coordinate("x", 0), entity?.x),
      row("z", coordinate("z", 2), entity?.z),
      ["age_s", ...own].map((name) => row(name, control(name), undefined)),
    ),
    h(
      "div",
      { class: "row" },
      note("Sensing it again overwrites a change."),
      action("Forget", `Drop the memory of ${about}`, () => editAgent("forget", { about })),
    ),
  );
}

/**
 * What was clicked in the live view, if the agent does not know of it.
 * @param {Watched} watched
 */
function stranger({ memory }) {
  const about = marked.picked;
  if (about === undefined || memory.some(isPicked) || !state.view?.entities.some(({ id }) => id === about)) return null;
  return h(
    "div",
    { class: "detail row" },
    note(`It does not know of ${entityName(about)}.`),
    action("Make it known", `Give it a true memory of ${about}`, () => editAgent("believe", { about })),
  );
}
