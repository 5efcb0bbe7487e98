// Puts into words why each candidate stands where it does. It reads the planner's working, and decides nothing.

/** @import { Watched } from "./parts.js" */

import { keysAt, readingOf, valueAt } from "../shell/agent.js";
import { show, spoken } from "../shell/words.js";

/**
 * @typedef {{ input?: number, value: number, weight: number, gate?: boolean }} Consideration
 * @typedef {object} Candidate
 * @property {string} name
 * @property {number} score
 * @property {number} [target]
 * @property {number} [weight]
 * @property {string} [unmet]
 * @property {Record<string, Consideration>} [consider]
 */

/**
 * @typedef {object} Share
 * @property {string} name
 * @property {Consideration} working
 * @property {number} amount What it adds to the score or, for a gate, what it multiplies it by.
 * @property {number} loss How much more the score would be if it were at its best.
 */

const TESTS = { below: "<", at_most: "≤", above: ">", at_least: "≥", is: "is", is_not: "is not", has: "has" };
/** Less than this does not show in a score's two decimals. */
const SLIGHT = 0.005;

/**
 * @param {Candidate} candidate
 * @returns {Share[]} Gates last.
 */
export function sharesOf({ consider = {}, weight: planWeight = 1 }) {
  const entries = Object.entries(consider).sort(([, a], [, b]) => Number(!!a.gate) - Number(!!b.gate));
  const factor = (/** @type {Consideration} */ { value, weight }) => 1 - Math.min(weight, 1) * (1 - value);
  const averaged = entries.map(([, it]) => it).filter(({ gate }) => !gate);
  const weights = averaged.reduce((sum, { weight }) => sum + weight, 0);
  const average = weights ? averaged.reduce((sum, { value, weight }) => sum + value * weight, 0) / weights : 1;
  /** @param {Consideration} [but] */
  const gates = (but) => entries.reduce((all, [, it]) => (it.gate && it !== but ? all * factor(it) : all), 1);
  return entries.map(([name, working]) => {
    if (working.gate) {
      const amount = factor(working);
      return { name, working, amount, loss: planWeight * average * gates(working) * (1 - amount) };
    }
    const most = weights ? (planWeight * gates() * working.weight) / weights : 0;
    return { name, working, amount: most * working.value, loss: most * (1 - working.value) };
  });
}

/**
 * A plain value, or such as "self.max_hp × 0.5".
 * @param {string} path
 */
function operand(path) {
  const [input, times, plus] = ["input", "times", "plus"].map((key) => valueAt(`${path}.${key}`));
  if (input === undefined) return show(valueAt(path));
  const sum = plus === undefined ? "" : ` ${plus < 0 ? "−" : "+"} ${show(Math.abs(plus))}`;
  return `${input}${times === undefined ? "" : ` × ${show(times)}`}${sum}`;
}

/**
 * Such as "match.time_left_s < 100".
 * @param {string} path
 * @returns {string}
 */
function condition(path) {
  const keys = keysAt(path);
  const tests = Object.entries(TESTS).filter(([key]) => keys.includes(key));
  const input = valueAt(`${path}.input`);
  // It may have been tested against another target than the one that is held.
  const now = input && !input.startsWith("target") ? readingOf(input) : undefined;
  const own = `${input}${now === undefined ? "" : ` (now ${show(now)})`} ${tests.map(([key, sign]) => `${sign} ${operand(`${path}.${key}`)}`).join(" and ")}`;
  /** @type {(key: string, joint: string) => string} */
  const group = (key, joint) => {
    const parts = keysAt(`${path}.${key}`).map((name) => condition(`${path}.${key}.${name}`));
    return parts.map((it) => (parts.length > 1 && / (and|or) /.test(it) ? `(${it})` : it)).join(joint);
  };
  const [all, any, none] = [group("all", " and "), group("any", " or "), group("none", " or ")];
  const others = [tests.length > 0 && own, all, none && `not (${none})`].filter(Boolean);
  return [...others, any && others.length ? `(${any})` : any].filter(Boolean).join(" and ");
}

/**
 * Of the part that has failed, among the conditions at a PATH: a few words, and what it needs.
 * @param {string} path
 * @param {string} part Such as "calm.none.hurt".
 * @returns {{ brief: string, needs: string }}
 */
export function failure(path, part) {
  const keys = part.split(".");
  const needs = condition(`${path}.${part}`);
  const mustNot = keys.length > 1 && keys.at(-2) === "none";
  return mustNot ? { brief: `${keys.at(-1)}`, needs: `not (${needs})` } : { brief: `not ${keys.at(-1)}`, needs };
}

/** Why a plan is closed, where no condition of its own says so. */
const CLOSED = /** @type {Record<string, string>} */ ({
  cooldown: "It is waiting out its cooldown",
  keeps_failing: "It has been failing, and is left alone for now",
  uninterruptible: "The current plan cannot be interrupted",
  not_applicable: "Its first Act cannot start",
  unknown_argument: "An argument of its first Operate is not known",
});

/** @param {Candidate} candidate */
function whyClosed({ name, unmet = "" }) {
  const plan = `plan.plans.${name}`;
  if (unmet !== "no_target") {
    const { brief, needs } = failure(`${plan}.when`, unmet);
    return needs ? `Closed: ${brief} (needs ${needs})` : (CLOSED[unmet] ?? `Closed: ${spoken(unmet)}`);
  }
  const suits = keysAt(`${plan}.suits`);
  return `No ${valueAt(`${plan}.target`) ?? "target"} in mind${suits.length ? ` suits it (${suits.join(", ")})` : ""}`;
}

/**
 * Why a candidate is not the one that is held.
 * @param {Candidate} candidate
 * @param {Candidate | undefined} held
 * @param {Watched} watched
 * @returns {string}
 */
export function whyNot(candidate, held, watched) {
  if (candidate.unmet) return whyClosed(candidate);
  if (candidate.weight === 0) return "Its weight is 0";
  const shares = sharesOf(candidate);
  const shut = shares.find(({ working, amount }) => working.gate && amount < SLIGHT);
  if (shut) return `Ruled out by the gate ${shut.name}`;
  if (held && candidate.score > held.score) return whyWaiting(candidate, candidate.score - held.score, watched);

  const [weakest] = shares.toSorted((a, b) => b.loss - a.loss);
  const cause =
    weakest?.loss > SLIGHT &&
    `${weakest.working.gate ? "the gate " : ""}${weakest.name} costs it ${weakest.loss.toFixed(2)}`;
  const gap =
    held && (held.score - candidate.score < SLIGHT ? "Level" : `${(held.score - candidate.score).toFixed(2)} behind`);
  return [gap, cause || (candidate.weight !== undefined && "its weight allows no more")].filter(Boolean).join("; ");
}

/**
 * @param {Candidate} candidate
 * @param {number} lead
 * @param {Watched} watched
 */
function whyWaiting({ name }, lead, { act, state }) {
  const ahead = `${lead.toFixed(2)} ahead`;
  const [margin, luck] = [valueAt("plan.switch_margin") ?? 0, state["plan.luck"] ?? 0];
  if (state["plan.forced"]) return `${ahead}, but the current plan was forced`;
  if (lead <= margin + luck) {
    return `${ahead}, but within the margin of ${show(margin)}${lead > margin ? ` and luck of ${show(luck)}` : ""}`;
  }
  const mayInterrupt = valueAt(`acts.${act}.interruptible`) || valueAt(`acts.${act}.interrupted_by`)?.includes(name);
  return act && !(mayInterrupt && state["act.asked"]) ? `${ahead}, but ${act} cannot be interrupted` : ahead;
}
