// What every panel shares: the project, and the moment that is being shown.

/** @import { Problem } from "./link.js" */

/**
 * @typedef {object} Setup
 * @property {string} game
 * @property {string} scene
 * @property {number} seed
 * @property {number | null} seconds
 * @property {number | null} agents
 * @property {string[]} presets
 * @property {Record<string, unknown>} values
 */

/**
 * The answer to `project`. It is asked for again whenever the revision changes.
 * @typedef {object} Project
 * @property {string | null} root
 * @property {{ name: string, scenes: string[] }[]} launchable The minds whose games can be. Only a sample has scenes.
 * @property {Record<string, { game: string, kind: string, presets: string[], plans: string[], acts: string[] }>} minds
 * @property {Record<string, any>} games Each as its file in games/ declares it, with defaults filled in.
 */

/**
 * @typedef {object} Entity
 * @property {number} id
 * @property {string} kind
 * @property {number} x
 * @property {number} z
 * @property {number} heading_deg 0 along +x, 90 along +z.
 * @property {boolean} alive
 * @property {boolean} [agent]
 * @property {string} [plan]
 * @property {Record<string, any>} [props] Left out in a crowd.
 */

/**
 * A trace record of a watched agent or, with the stage "host", a "reload" (`files`), an "edit" or "news" (`text`).
 * @typedef {{ t: number, stage: string, event: string, agent?: number } & Record<string, any>} Entry
 */

/**
 * A row of a rule table, with its conditions and actions in words.
 * @typedef {object} Rule
 * @property {string} unit
 * @property {number | string} monster
 * @property {string} name
 * @property {string} note
 * @property {string | null} label
 * @property {string[]} conditions
 * @property {string[]} actions
 * @property {boolean} once
 * @property {boolean} once_per_fight
 * @property {number} first_wait_ms
 * @property {number} first_spread_ms
 * @property {number} interval_ms
 * @property {number} spread_ms
 * @property {number} priority
 * @property {number} chance
 * @property {string | null} file
 * @property {number} line
 */

/**
 * @typedef {object} Zone
 * @property {string} name
 * @property {number[][]} [bounds] Two opposite corners.
 * @property {Record<string, number[][]>} [areas] Its firing positions.
 * @property {string} [subgraph]
 * @property {string} [style]
 * @property {Record<string, any>} [params]
 * @property {number} [strength]
 */

/**
 * A run that can be scored.
 * @typedef {object} Run
 * @property {number} number
 * @property {string | null} mind Null if the game has begun no run.
 * @property {number} from_s
 * @property {number | null} to_s Null while it goes on.
 * @property {Record<string, string>} ids What it is stored as, for each mind that it has been judged for.
 * @property {Record<string, number> | null} metrics Once it has ended.
 * @property {boolean} has_weights False if they were changed in the course of it.
 * @property {{ mind: string, goal: string, said: Record<string, any>, interim: string | null }[]} waiting For its end.
 */

/**
 * The answer to `view`.
 * @typedef {object} View
 * @property {number} epoch Goes up when a run starts or time jumps back.
 * @property {number} edition Goes up when the log starts again.
 * @property {Run[]} runs Newest first.
 * @property {number} settled Goes up when what was waiting for a run's end has been written.
 * @property {number | null} chosen The agent that is to be watched.
 * @property {string | null} first_mind The first agent's.
 * @property {boolean} hurries Whether it is being played to its end.
 * @property {number} revision Goes up with each reload, and each refused one.
 * @property {number} time Of the moment shown.
 * @property {number} earliest The first moment that can still be shown.
 * @property {number} latest
 * @property {number | null} duration Of a sample game's match.
 * @property {boolean} paused
 * @property {boolean} over
 * @property {number} speed
 * @property {Setup | null} setup Null if the game has started the editor itself.
 * @property {Record<string, number>} metrics
 * @property {Entity[]} entities Those in `rect`, thinned to 10,000; and the watched agent and what it remembers.
 * @property {number} total
 * @property {[number, number, number, number] | null} bounds Least x and z, then greatest.
 * @property {[number, number, number, number][]} walls From x, z to x, z.
 * @property {Zone[]} zones
 * @property {Record<string, number[][]>} routes Each one's points, by name.
 * @property {[id: number, name: string][]} marks
 * @property {Record<string, { members: number[], order: string | null, ordered_at_s: number }> | null} squads
 * @property {Record<string, any> | null} watched Its inspection, as the pipe's `inspect` gives it.
 * @property {Record<string, any>} values The watched agent's Method values by PATH, without its lessons.
 * @property {Rule[]} rules The watched agent's own rows, if it has a rule table.
 * @property {Entry[]} log What has been added since `since`.
 * @property {number} next The `since` to ask with next.
 * @property {Problem[]} errors What has been wrong since the last good reload.
 * @property {Problem[]} warnings
 * @property {{ stage: "plan" | "act" | "operate", name: string, agent: number | null }[]} breakpoints
 * @property {{ number: number, stage: "plan" | "act" | "operate", proposal: any } | null} held What a breakpoint has stopped.
 */

export const state = {
  /** @type {Project | null} */
  project: null,
  /** @type {View | null} */
  view: null,
  /**
   * Everything logged in this epoch, but for the comings and goings of a graph's nodes.
   * @type {Entry[]}
   */
  log: [],
  /**
   * The latest ends of a graph's nodes. They are too many to keep with the rest.
   * @type {Entry[]}
   */
  endings: [],
  /**
   * The stretch that is marked on the timeline.
   * @type {{ from_s: number, to_s: number } | null}
   */
  marked: null,
  /**
   * The watched agent's inputs as they are now, while a panel asks for them.
   * @type {Record<string, unknown>}
   */
  readings: {},
};

/** @typedef {"project" | "view"} Topic */

/** @type {Record<Topic, (() => void)[]>} */
const listeners = { project: [], view: [] };

/**
 * "view" comes up to 30 times a second; "project" on connecting and after each reload or refused one.
 * @param {Topic} topic
 * @param {() => void} listener
 */
export function on(topic, listener) {
  listeners[topic].push(listener);
}

/** @param {Topic} topic */
export function announce(topic) {
  for (const listener of listeners[topic]) listener();
}

/**
 * The watched agent's mind, or else the one that the game is about.
 * @returns {string | undefined}
 */
export function playingMind() {
  const { view, project } = state;
  const playing = view?.watched?.mind ?? view?.setup?.game ?? view?.runs[0]?.mind ?? view?.first_mind;
  return playing ?? Object.keys(project?.minds ?? {})[0];
}

/** A mind that was picked by hand, and the one that was playing then. */
let picked = { mind: "", instead: /** @type {string | undefined} */ (undefined) };

/** @param {string} mind */
export function pickMind(mind) {
  picked = { mind, instead: playingMind() };
}

/**
 * The mind that the tabs are on: the one that is playing, unless another has been picked since that began to.
 * @returns {string | undefined}
 */
export function currentMind() {
  if (picked.instead !== playingMind() || !state.project?.minds[picked.mind]) picked = { mind: "", instead: undefined };
  return picked.mind || playingMind();
}
