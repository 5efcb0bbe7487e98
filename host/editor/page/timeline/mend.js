// "Make it choose that": the smallest change of tunables under which a decision goes as the designer says.

import { fill, h } from "../dom.js";
import { Refusal, describe } from "../link.js";
import { idle, send, store } from "../methods/store.js";
import { counted } from "../shell/words.js";
import { errand } from "./errand.js";

/**
 * The library's types of these names.
 * @typedef {{ path: string, from: number, to: number, preset: string | null }} Move
 * @typedef {{ moves: Move[], breaks: string[] }} Mend
 *
 * @typedef {object} Mending
 * @property {string} mind
 * @property {boolean} holds
 * @property {Mend[]} changes
 * @property {Mend[]} refused
 * @property {string[]} conflicts
 * @property {string[]} failing
 * @property {string[]} hidden
 * @property {number} tunables
 * @property {number} tried
 * @property {boolean} was_stopped
 */

/**
 * The button, the place for what it finds, and a way to drop that once it is about another decision.
 * @param {() => { at_s: number, expect: { plan: unknown, target: unknown } }} asked The pin, as the form has it.
 * @param {{ at_s: number, take: () => string }} [earlier] A moment to fall back on. Taking it gives the words for that.
 */
export function mending(asked, earlier) {
  const findings = h("div", { class: "findings", role: "region", "aria-label": "Changes", "aria-live": "polite" });
  const title = "Find the smallest change of tunable values that makes it choose that, and keeps every pin";
  const button = h("button", { type: "button", title, onclick: search }, "Make it choose that");
  /** @type {ReturnType<typeof errand> | undefined} */
  let underWay;
  /** How often the decision has become another. An answer about an earlier one is dropped. */
  let turns = 0;

  function forget() {
    underWay?.stop();
    turns += 1;
    button.disabled = false;
    fill(findings);
  }

  async function search() {
    const pin = asked();
    if (pin.expect.plan === null && pin.expect.target === null) {
      return fill(findings, h("p", { class: "warn" }, "First pick the Plan or the target that it should have chosen."));
    }
    button.disabled = true;
    await idle();
    if (!button.disabled) return;
    const turn = turns;
    try {
      let [found, note] = [await ask(pin), ""];
      if (turn === turns && isHopeless(found) && earlier && earlier.at_s !== pin.at_s) {
        const before = await ask({ ...pin, at_s: earlier.at_s });
        if (turn === turns && !isHopeless(before) && !before.holds) [found, note] = [before, earlier.take()];
      }
      if (turn === turns) fill(findings, note && h("p", null, note), account(found, findings));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (turn === turns) fill(findings, h("p", { class: "bad" }, error.message));
    }
    if (turn === turns) button.disabled = false;
  }

  /**
   * @param {object} pin
   * @returns {Promise<Mending>}
   */
  function ask(pin) {
    const count = h("span", { class: "grow dim", "aria-live": "off" }, "Trying values…");
    underWay = errand("mend", pin, (tried) => fill(count, `Trying values: ${counted(tried, "set")} so far…`));
    fill(findings, h("div", { class: "row" }, count, h("button", { type: "button", onclick: underWay.stop }, "Stop")));
    return underWay.answer;
  }
  return { button, findings, forget };
}

/** @param {Mending} found */
const isHopeless = ({ holds, changes, refused, was_stopped }) =>
  !(holds || changes.length || refused.length || was_stopped);

/**
 * @param {Mending} found
 * @param {HTMLElement} findings
 */
function account(found, findings) {
  const { mind, holds, changes, failing, was_stopped } = found;
  if (holds) return h("p", null, "It chooses that already, under the Methods as they are now.");
  /** @param {Mend} mend */
  const offer = (mend) =>
    listed(mend, h("button", { type: "button", onclick: () => apply(mind, mend, findings) }, "Apply"));
  const which = changes.length > 1 ? "any one of these, smallest first" : "this change";
  return [
    was_stopped && h("p", { class: "warn" }, "The search was stopped before its end."),
    changes.length ? [h("p", null, `It chooses that with ${which}. No pin breaks.`), changes.map(offer)] : none(found),
    failing.length > 0 && h("p", { class: "dim" }, `Failing with or without a change: ${failing.join(", ")}`),
  ];
}

/** @param {Mending} found */
function none({ mind, refused, conflicts, hidden, tunables, tried }) {
  const search = `in ${counted(tried, "set")} of ${counted(tunables, "tunable")} within their ranges`;
  const verdict = refused.length
    ? `No values were found that also keep the other pins, ${search}. It conflicts with ${conflicts.join(", ")}.`
    : `No values were found that make it choose that, ${search}.`;
  const advice = `Widen a range, or add a value, under tunable in methods/${mind}/evaluate.lua.`;
  return [
    h("p", { class: "warn" }, tunables ? verdict : "There is no tunable value to move."),
    refused.map((mend) => listed(mend)),
    hidden.length > 0 && h("p", { class: "dim" }, `The game gives this agent its own ${hidden.join(", ")}.`),
    h("p", { class: "dim" }, tunables > 0 && "That is no proof that there are none. ", advice),
  ];
}

/**
 * @param {Mend} mend
 * @param {HTMLElement} [action]
 */
function listed({ moves, breaks }, action) {
  const lines = moves.map(({ path, from, to, preset }) =>
    h("p", { class: "num" }, h("code", null, path), ` ${from} → ${to}`, preset && ` (in the preset ${preset})`),
  );
  const broken = breaks.length > 0 && h("p", { class: "dim" }, `would do it, but breaks ${breaks.join(", ")}`);
  return h("div", { class: "row" }, h("div", { class: "grow" }, lines, broken), action);
}

/**
 * Makes it one unsaved change, as if the designer had typed it.
 * @param {string} mind
 * @param {Mend} mend
 * @param {HTMLElement} findings
 */
async function apply(mind, mend, findings) {
  /**
   * @param {string} name
   * @param {object} [args]
   */
  async function edit(name, args) {
    const form = (await send("declarations", { mind })) && (await send(name, { mind, ...args }));
    if (!form) fill(findings, h("p", { class: "bad" }, store.refusal.map(describe).join("\n")));
    return form;
  }
  if (!(await edit("change", { values: Object.fromEntries(mend.moves.map(({ path, to }) => [path, to])) }))) return;
  const undo = async () => (await edit("undo")) && fill(findings);
  const preset = mend.moves.find(({ preset }) => preset)?.preset;
  const saving = preset ? `Save it as the preset ${preset}, in the Methods tab` : "Save it in the Methods tab";
  fill(
    findings,
    listed(mend, h("button", { type: "button", onclick: undo }, "Undo")),
    h(
      "p",
      { class: "good" },
      `Applied, and not saved. ${saving}. Pin keeps the decision, and What if shows what else changes.`,
    ),
  );
}
