// The mind that is being edited, and the calls that change it. They go one at a time, in order.

/** @import { Problem } from "../link.js" */

import { Refusal, call, describe } from "../link.js";
import { state } from "../state.js";

/**
 * As scripts/fields/declare.lua makes it.
 * @typedef {object} Field
 * @property {string} type
 * @property {number} order
 * @property {string} help
 * @property {string} unit
 * @property {any} default
 * @property {boolean} optional
 * @property {number | null} min
 * @property {number | null} max
 * @property {string | null} differs_from
 * @property {string[]} options
 * @property {string | null} from
 * @property {string | null} keys
 * @property {Field | null} of
 * @property {Record<string, Field>} fields
 * @property {string | null} shorthand
 * @property {string | null} compile
 * @property {boolean} or_value
 * @property {boolean} nests
 * @property {boolean} tunable
 * @property {boolean} truth
 * @property {boolean} targetless
 */

/**
 * @typedef {object} Node
 * @property {string} layer
 * @property {string | null} file
 * @property {number} line
 * @property {any} [value]
 * @property {Node[]} [items]
 * @property {Record<string, Node>} [entries]
 */

/**
 * @typedef {object} Form
 * @property {string} mind
 * @property {string[]} presets The watched agent's.
 * @property {Node} tree
 * @property {Record<string, string[]>} names
 * @property {Record<string, { sort: string, options: string[] }>} inputs
 * @property {Record<string, [number, number]>} tunables
 * @property {Record<string, { value: any, written: any, hidden_by: Node | null }>} unsaved
 * @property {{ path: string, mine: any, theirs: any, orphaned: boolean }[]} conflicts
 * @property {Record<string, number>} elsewhere How many unsaved changes each other mind has.
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {string[] | null} [saved] The files that the call wrote.
 */

/**
 * What a graph may be made of, as scripts/graph/ declares it.
 * @typedef {object} Grammar
 * @property {Record<string, { implied_by?: string, needs?: string[], takes?: string[], most_children?: number }>} types
 * @property {Record<string, { help?: string, params?: Record<string, Slot> }>} tasks
 * @typedef {{ type: string, optional?: boolean, default?: any, options?: string[] }} Slot
 */

/**
 * @typedef {object} Declarations
 * @property {Field} field
 * @property {Field} game_field
 * @property {Grammar | null} grammar
 * @property {Record<string, any>} written What the files give.
 * @property {Record<string, Record<string, any>>} presets How each differs from that, by PATH.
 * @property {Record<string, { help: string, needs: string | null }>} curves
 */

/** `form` and `declarations` are there from the first answer on, and nothing is drawn before it. */
export const store = {
  form: /** @type {Form} */ (/** @type {unknown} */ (undefined)),
  declarations: /** @type {Declarations} */ (/** @type {unknown} */ (undefined)),
  /** Why the last change was refused. */
  refusal: /** @type {Problem[]} */ ([]),
  redraw() {},
};

/** @type {{ name: string, args: Record<string, any>, done: (form: Form | undefined) => void }[]} */
const queue = [];
let gestures = 0;

export const isBusy = () => queue.length > 0;

/** Resolves once every call that has been made is answered, a value that was still being typed among them. */
export function idle() {
  letGo();
  return store.form ? send("form") : Promise.resolve(undefined);
}

/** Changes that carry the same one are undone together. */
export const newGesture = () => `${performance.timeOrigin} ${(gestures += 1)}`;

/**
 * @param {string} name
 * @param {Record<string, any>} [args]
 * @returns {Promise<Form | undefined>} Nothing after a refusal.
 */
export function send(name, args = {}) {
  return new Promise((done) => {
    // A slider moves faster than the host answers, and only its latest place matters.
    if (queue.length > 1 && args.gesture && queue.at(-1)?.args.gesture === args.gesture) queue.pop()?.done(undefined);
    if (queue.push({ name, args: { mind: store.form?.mind, ...args }, done }) === 1) work();
  });
}

/**
 * @param {Record<string, any>} values By PATH. Null takes one away.
 * @param {string} [gesture]
 */
export function change(values, gesture) {
  return send("change", { values, gesture });
}

async function work() {
  while (queue.length) {
    const { name, args, done } = queue[0];
    const request = { agent: state.view?.watched?.agent, ...args };
    const isReading = name === "form" || name === "declarations";
    try {
      const declarations = name === "declarations" ? await call("methods.declarations", request) : store.declarations;
      const form = await call(`methods.${isReading ? "form" : name}`, request);
      Object.assign(store, { form, declarations }, name === "form" || { refusal: [] });
      done(form);
    } catch (error) {
      if (error instanceof Refusal) store.refusal = explained(error.problems, args);
      else reportError(error);
      done(undefined);
    }
    queue.shift();
    store.redraw();
  }
}

/**
 * @param {Problem[]} problems
 * @param {Record<string, any>} args
 * @returns {Problem[]}
 */
function explained(problems, { values = {} }) {
  const distinct = [...new Map(problems.map((problem) => [describe(problem), problem])).values()];
  const removed = Object.keys(values).find((path) => values[path] === null);
  const message = `${removed} is still in use. Without it:`;
  return removed ? [{ file: null, line: null, message }, ...distinct] : distinct;
}

/** A field that has the focus is not redrawn, so it lets go when its value is about to change under it. */
export function letGo() {
  if (document.activeElement?.matches("input, select")) /** @type {HTMLElement} */ (document.activeElement).blur();
}
