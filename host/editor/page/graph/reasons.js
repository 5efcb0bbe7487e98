// Puts into words what a node does, and why the planner passed it over. It decides nothing.

/** @import { Watched } from "../why/parts.js" */
/** @import { Plan } from "./outline.js" */

import { short } from "../dom.js";
import { spoken } from "../shell/words.js";
import { failure } from "../why/verdict.js";

/** @typedef {{ name: string, score: number, unmet?: string, detail?: string }} Judgement */

/**
 * `sort` gives it its colour, `brief` fits beside a node, and `full` is a sentence.
 * @typedef {{ sort: string, brief: string, full: string }} Reason
 */

/** The reasons that need nothing filled in. */
const PLAIN = /** @type {Record<string, [brief: string, full: string]>} */ ({
  no_child: ["no child can run", "Nothing under it can run."],
  failed_before: ["failed before", "It has failed with this target, and leaves it alone for now."],
  keeps_failing: ["keeps failing", "It has failed again and again, and is left alone for now."],
  uninterruptible: ["must wait", "What is running cannot be interrupted."],
  not_applicable: ["cannot start", "Its Act's conditions do not hold."],
  target_lost: ["target lost", "Its target no longer suits it."],
  nothing_to_call: ["nothing to call", "No input or zone names a node for it to run."],
  running_already: ["running already", "What it redirects to is running already."],
  all_chosen: ["all chosen", "It has had each of its children once."],
  no_position: ["no position", "The squad's order leaves it no free firing position."],
  after_s: ["too soon", "Its `after_s` has not passed."],
  least_s: ["too soon", "The state's least time has not passed."],
  no_chain: ["no chain", "No chain of its children reaches its goal."],
  achieved: ["achieved", "Its goal is so already."],
  no_offer: ["no offer", "Nobody has begun it, and this agent may not."],
  not_invited: ["not invited", "Others have begun it, but this agent has no invitation."],
  no_role: ["no free role", "Every role that this agent could take is filled."],
  still_ending: ["still ending", "The others have not yet left the last one."],
});

/**
 * The first word on each node in the last think. A stimulus is judged after its behaviour, and may share its name.
 * @param {Watched} watched
 * @returns {Map<string, Judgement>}
 */
export function judgementsOf({ alive, candidates }) {
  /** @type {Judgement[]} */
  const all = alive ? candidates.filter((/** @type {Judgement} */ it) => it.unmet !== "absent") : [];
  return new Map([...Map.groupBy(all, ({ name }) => name)].map(([name, [first]]) => [name, first]));
}

/**
 * @param {Judgement} judgement
 * @param {Plan} plan
 * @returns {Reason}
 */
export function reasonFor({ name, score, unmet, detail = "" }, plan) {
  const node = plan.nodes[name] ?? {};
  /** @type {(brief: string, full: string, sort?: string) => Reason} */
  const reason = (brief, full, sort = unmet) => ({ sort: sort ?? "score", brief, full });
  switch (unmet) {
    case undefined:
      return reason(`scores ${score.toFixed(2)}`, `It scores ${score.toFixed(2)}.`);
    case "tag":
      return node.unless_tags?.includes(detail)
        ? reason(`tag: is ${detail}`, `It is locked while the tag ${detail} is set.`)
        : reason(`tag: not ${detail}`, `It is locked until the tag ${detail} is set.`);
    case "style":
      return plan.styles?.[detail]
        ? reason(`style: ${detail}`, `The style ${detail} forbids it.`)
        : reason("style: not allowed", "It runs only while a style allows it, and none does.");
    case "condition": {
      const [first] = detail.split(".");
      const among = ["when", "enter_when"].find((key) => node[key]?.[first]) ?? "when";
      // A transition goes by its node's name and its own.
      const { brief, needs } = failure(`plan.nodes.${name.replace(".", ".transitions.")}.${among}`, detail);
      return reason(`condition: ${brief}`, `The condition ${first} does not hold${needs && `: it needs ${needs}`}.`);
    }
    case "event":
      return reason(`no ${detail}`, `It waits for the event ${detail}.`, "other");
    case "outcome":
      return reason(`no ${detail === "any" ? "end" : detail} yet`, "It waits for the state's node to end.", "other");
    case "unknown_argument":
      return reason(`no ${detail || "argument"}`, `The argument ${detail && `${detail} `}is not known.`, "other");
    case "cooldown":
      return reason(`cooldown: ${detail}`, `It cannot start again for ${detail}.`);
    case "lock":
      return reason(`lock: ${detail}`, `Another branch holds the lock ${detail}.`, "cooldown");
    case "no_target":
      return reason(`no ${detail}`, `No ${detail} that suits it has come to mind.`, "other");
    case "unsupported":
      return reason(`cannot ${detail}`, `This agent does not support the Operate ${detail}.`, "other");
    default:
      return reason(...(PLAIN[unmet] ?? [spoken(unmet), `Passed over: ${spoken(unmet)}.`]), "other");
  }
}

/**
 * A node's type, with the one value that says most about it.
 * @param {string} name
 * @param {Record<string, any>} node
 * @returns {string}
 */
export function gist(name, node) {
  const { type, mode = "run", wait_s, times } = node;
  if (type === "impulse") return mode === "redirect" ? `redirects to ${node.impulse}` : mode === "run" ? type : mode;
  if (wait_s !== undefined) return `wait ${short(wait_s)} s`;
  if (times) return `${type} ×${times}`;
  const does = ["act", "operate", "task", "raise", "set", "wait_for", "planner", "call", "chooser"].find(
    (key) => node[key] && node[key] !== name,
  );
  return does ? `${spoken(does)} ${node[does]}` : spoken(type);
}
