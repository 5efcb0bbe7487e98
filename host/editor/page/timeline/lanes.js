// Sorts the log into lanes: starts and ends become spans, and the rest become marks.

/** @import { Entry } from "../state.js" */

/**
 * @typedef {object} Item
 * @property {Entry} entry The start of a span, or a mark.
 * @property {number} from_s
 * @property {number} to_s As `from_s` for a mark, and endless for a span that is under way.
 * @property {boolean} isSpan
 * @property {number} depth How many spans of its lane were under way when it began.
 * @property {string} [outcome]
 */

export const LANES = /** @type {const} */ (["Plan", "Act", "Operate", "Review", "Changes"]);

/** @type {Record<string, number>} */
const LANE_OF = { plan: 0, act: 1, operate: 2, review: 3, evaluate: 4, host: 4 };

/** What is told of beside Plans and Acts. In their lanes, their spans would hide it. */
const ASIDES = ["order", "log", "chain", "transition", "query", "level", "told", "claim", "mark"];

/** One agent's lanes. It reads each entry once, since a log grows long. */
export class Lanes {
  /** @type {Item[][]} */
  items = LANES.map(() => []);
  /** @type {Map<string, Item>} */
  #open = new Map();
  #read = 0;
  /** When the agent was last heard of. */
  #last_s = 0;

  /**
   * @param {Entry[]} log
   * @param {number | undefined} agent
   */
  constructor(log, agent) {
    this.log = log;
    this.agent = agent;
  }

  catchUp() {
    for (; this.#read < this.log.length; this.#read++) {
      const entry = this.log[this.#read];
      if (entry.stage === "host" || entry.agent === this.agent) this.#add(entry);
      else if (entry.t > this.#last_s) this.#loseSight(entry.t);
    }
  }

  /**
   * Fills in a Plan and an Act that began before the agent was watched.
   * @param {Record<string, any>} watched
   */
  assume(watched) {
    for (const stage of ["plan", "act"]) {
      const [name, t] = [watched[stage], watched.state[`${stage}.started_s`]];
      if (name && !this.#open.has(stage)) this.#add({ t, stage, event: "start", name, why: { plan: watched.plan } });
    }
  }

  /**
   * Another agent is being traced, so how this one's spans ended will never be told.
   * @param {number} time_s
   */
  #loseSight(time_s) {
    for (const span of this.#open.values()) span.to_s = time_s;
    this.#open.clear();
    this.#last_s = time_s;
  }

  /** @param {Entry} entry */
  #add(entry) {
    const { t, stage, event, op, outcome } = entry;
    const lane = this.items[ASIDES.includes(event) ? LANE_OF.host : LANE_OF[stage]];
    if (!lane || event === "news" || event === "route") return;
    const key = `${stage}${op ?? entry.lane ?? ""}`;
    const isSpan = event === "start";
    const open = this.#open.get(key);
    if (open && (isSpan || event === "end")) {
      Object.assign(open, { to_s: t, outcome });
      this.#open.delete(key);
    }
    if (stage !== "host") this.#last_s = Math.max(this.#last_s, t);
    if (event === "end") return;
    const depth = [...this.#open.values()].filter((span) => span.entry.stage === stage).length;
    const item = { entry, from_s: t, to_s: isSpan ? Infinity : t, isSpan, depth };
    lane.push(item);
    if (isSpan) this.#open.set(key, item);
  }
}
