// The watched agent's position queries, as the live view and the reasons both read them.

import { state } from "../state.js";

/**
 * The latest running of one.
 * @typedef {object} Query
 * @property {string} query
 * @property {number} at_s
 * @property {[pos: number[], score: number, why: string][]} points One that is ruled out scores -1.
 * @property {number} [best] From 1.
 * @property {Record<string, { input?: number, value: number, weight: number }>} [consider] The best one's working.
 */

/** `query` is the name of the one that the designer has asked to see, and `why` a verdict that is being pointed at. */
export const shown = {
  query: /** @type {string | undefined} */ (undefined),
  why: /** @type {string | undefined} */ (undefined),
};

/** @returns {Query[]} One of each name. */
export function queries() {
  /** @type {Query[]} */
  const all = state.view?.watched?.queries ?? [];
  return [...new Map(all.map((it) => [it.query, it])).values()];
}

/** The one that is drawn: that which was asked for, or else the last to have chosen a point. */
export function drawnQuery() {
  const all = queries().toSorted((a, b) => a.at_s - b.at_s);
  return all.find(({ query }) => query === shown.query) ?? all.findLast(({ best }) => best) ?? all.at(-1);
}

/**
 * From red for the worst of a query's points to green for the best.
 * @param {Query} query
 * @returns {(score: number) => string}
 */
export function scoreColors({ points }) {
  const scores = points.map(([, score]) => score).filter((score) => score >= 0);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  return (score) => `hsl(${Math.round(most > least ? (130 * (score - least)) / (most - least) : 130)} 70% 58%)`;
}
