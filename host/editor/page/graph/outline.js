// The watched agent's graph as an outline. A node that hangs in several places has a branch in each.

/** @import { Watched } from "../why/parts.js" */

import { state } from "../state.js";

/** @typedef {Record<string, any>} Plan The graph's PlanMethod, as scripts/fields/graph.lua declares it. */

/**
 * A running node.
 * @typedef {{ name: string, type: string, started_s: number, target: number | false, below: Frame[] }} Frame
 */

/**
 * How a node comes to be under another.
 * @typedef {object} Link
 * @property {string} name
 * @property {number} [place] In its parent's `children`.
 * @property {boolean} [isCustom]
 * @property {string} [role]
 * @property {string} [zone]
 * @property {string} [stimulus]
 * @property {string} [event] What sets that off.
 */

/**
 * @typedef {object} Growth
 * @property {string} key The same from one moment to the next.
 * @property {Record<string, any>} node
 * @property {Branch} [parent]
 * @property {Frame} [frame]
 * @property {Link[]} links
 * @typedef {Link & Growth} Branch
 */

/** @param {Watched | null | undefined} watched */
export const hasGraph = (watched) => Boolean(watched) && state.view?.values["plan.kind"] === "graph";

/** @returns {Plan} */
export function currentPlan() {
  // A designer may well call something `constructor`.
  const plan = Object.create(null);
  for (const [path, value] of Object.entries(state.view?.values ?? {})) {
    const [method, ...keys] = path.split(".");
    const last = keys.pop() ?? "";
    if (method === "plan") keys.reduce((table, key) => (table[key] ??= Object.create(null)), plan)[last] = value;
  }
  return plan;
}

/**
 * @param {Watched} watched
 * @returns {Frame[]} The outermost.
 */
export function framesOf({ lists }) {
  /** @type {Frame[][]} */
  const levels = [[]];
  for (const { node, depth, started_s, target } of lists.stack ?? []) {
    const [name, type] = node.split(".");
    levels[depth - 1]?.push({ name, type, started_s, target, below: (levels[depth] = []) });
  }
  return levels[0];
}

/**
 * What is under each node, in the order that scripts/graph/bind.lua gives it.
 * @param {Plan} plan
 * @returns {Map<string, Link[]>}
 */
export function linksOf(plan) {
  const nodes = Object.entries(plan.nodes ?? {});
  const links = new Map(nodes.map(([name, node]) => [name, ownLinks(node)]));
  /** @type {(link: Link, place: { into: string, before?: string }) => void} */
  const insert = (link, { into, before }) => {
    const siblings = links.get(into) ?? [];
    const place = siblings.findLastIndex((it) => (it.stimulus ?? it.name) === before);
    siblings.splice(Math.max(0, place), 0, link);
  };
  for (const [name, place] of Object.entries(plan.custom ?? {})) insert({ name, isCustom: true }, place);
  for (const [stimulus, it] of Object.entries(plan.stimuli ?? {}))
    insert({ name: it.node ?? stimulus, stimulus, event: it.event }, it);
  for (const [name, { invites }] of nodes)
    if (invites) insert({ name, stimulus: `invitation to ${name}`, event: "invitation" }, invites);
  for (const [name, own] of links)
    links.set(
      name,
      own.filter((it) => links.has(it.name)),
    );
  return links;
}

/**
 * @param {Record<string, any>} node
 * @returns {Link[]}
 */
function ownLinks({ type, children = [], subgraph, impulse, mode, roles = {} }) {
  const called = subgraph ?? (mode === "redirect" ? undefined : impulse);
  const zones = type === "zone" ? (state.view?.zones ?? []) : [];
  return [
    ...children.map((/** @type {string} */ name, /** @type {number} */ place) => ({ name, place })),
    ...(called ? [{ name: called }] : []),
    ...Object.entries(roles).map(([role, it]) => ({ name: it.node ?? it, role })),
    ...[...Map.groupBy(zones, (zone) => zone.subgraph)].map(([name, [zone]]) => ({ name, zone: zone.name })),
  ];
}

export class Outline {
  /** @param {Watched} watched */
  constructor(watched) {
    this.plan = currentPlan();
    this.links = linksOf(this.plan);
    this.frames = watched.alive ? framesOf(watched) : [];
    /** @type {string | undefined} */
    this.role = watched.lists.notes?.find((/** @type {any} */ it) => it.key === "role")?.value;
    /** The parents of each node, once for each place that it has. */
    this.places = Map.groupBy(
      [...this.links].flatMap(([parent, links]) => links.map(({ name }) => ({ name, parent }))),
      ({ name }) => name,
    );
  }

  /** The root, and then what only a call or a redirect can reach. */
  tops() {
    const loose = [...this.links.keys()].filter((name) => !this.places.has(name));
    const names = [...new Set([this.plan.root, ...this.frames.map(({ name }) => name), ...loose])];
    const links = names.filter((name) => this.links.has(name)).map((name) => ({ name }));
    return this.#grow(links, this.frames, undefined);
  }

  /** @param {Branch} branch */
  below(branch) {
    return this.#grow(branch.links, branch.frame?.below ?? [], branch);
  }

  /**
   * @param {Link[]} links
   * @param {Frame[]} frames
   * @param {Branch | undefined} parent
   * @returns {Branch[]}
   */
  #grow(links, frames, parent) {
    const spare = new Set(frames);
    const seen = new Map();
    return links.map((link) => {
      const own = [...spare].find((frame) => this.#isOf(frame, link));
      if (own) spare.delete(own);
      // A stimulus and its behaviour are two frames, and one branch.
      const frame = link.stimulus ? (own?.below[0] ?? own) : own;
      const id = [link.name, link.stimulus, link.role].join(":");
      seen.set(id, (seen.get(id) ?? 0) + 1);
      const fixed = this.links.get(link.name) ?? [];
      const called = (frame?.below ?? []).filter(
        ({ name }) => this.links.has(name) && !fixed.some((it) => it.name === name || it.stimulus === name),
      );
      return {
        ...link,
        key: `${parent?.key ?? ""}/${id}${seen.get(id)}`,
        node: this.plan.nodes[link.name],
        parent,
        frame,
        links: [...fixed, ...called.map(({ name }) => ({ name }))],
      };
    });
  }

  /**
   * @param {Frame} frame
   * @param {Link} link
   */
  #isOf({ name, type }, link) {
    if (link.stimulus) return type === "stimulus" && name === link.stimulus;
    return type !== "stimulus" && name === link.name && (!link.role || link.role === (this.role ?? link.role));
  }
}
