// Completes keys and values in a Method or a game's file, from the field declarations.

/** @import { Declarations, Field, Form } from "../methods/store.js" */
/** @import { CompletionContext, CompletionResult } from "../vendor/codemirror.js" */

import { call } from "../link.js";
import { currentMind, on } from "../state.js";

/** Comments and strings, which are passed over; `key =`; and braces and commas. */
const TOKENS = /--\[(=*)\[[^]*?\]\1\]|--.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?<key>\w+|\])\s*=(?!=)|[{},]/g;

/** @type {Map<string, Promise<[Declarations, Form] | undefined>>} */
const known = new Map();
on("project", () => known.clear());

/** @param {string} mind */
function about(mind) {
  const ask = () => Promise.all([call("methods.declarations", { mind }), call("methods.form", { mind })]);
  if (!known.has(mind))
    known.set(
      mind,
      ask().catch(() => undefined),
    );
  return known.get(mind);
}

/**
 * The keys of the tables that are open at the end of a text, and the key whose value comes next. An item has "".
 * Nothing in a comment, or outside all tables.
 * @param {string} text
 */
function placeAfter(text) {
  /** @type {string[]} */
  const open = [];
  let key = "";
  for (const { 0: token, index, groups } of text.matchAll(TOKENS)) {
    if (token.startsWith("--") && index + token.length === text.length) return undefined;
    if (token === "{") open.push(key);
    if (token === "}") open.pop();
    key = groups?.key ?? ("{},".includes(token) ? "" : key);
  }
  return open.length ? { open: open.slice(1), key } : undefined;
}

/**
 * @param {Field} root
 * @param {string[]} keys
 * @returns {Field | undefined}
 */
function fieldAt(root, keys) {
  /** @type {(Field | undefined)[]} */
  const way = [root];
  for (const key of keys) {
    const field = way.at(-1);
    way.push(field?.nests ? way.at(-2) : (field?.of ?? field?.fields[key]));
  }
  return way.at(-1);
}

/**
 * @param {Field} field
 * @param {Form} form
 * @returns {string[]}
 */
function valuesOf(field, form) {
  const inner = field.type === "list" ? field.of : field.fields[field.shorthand ?? ""];
  if (inner) return valuesOf(inner, form);
  if (field.type === "input") return Object.keys(form.inputs);
  if (field.type === "path") return Object.keys(form.tunables);
  return form.names[field.from ?? ""] ?? field.options;
}

/**
 * @param {string} file
 * @returns {(context: CompletionContext) => Promise<CompletionResult | null>}
 */
export function completionsFor(file) {
  const [, mind, method] = file.match(/methods\/([^/]+)\/(\w+)\.lua$/) ?? [];
  return async (context) => {
    const word = context.matchBefore(/["']?[\w.]*/);
    if (!word || !(word.text || context.explicit) || !(method || /games\/[^/]+\.lua$/.test(file))) return null;
    const [declarations, form] = (await about(mind ?? currentMind() ?? "")) ?? [];
    const root = method ? declarations?.field.fields[method] : declarations?.game_field;
    const place = placeAfter(context.state.sliceDoc(0, word.from));
    if (!place) return null;
    const { open, key } = place;
    const field = root && fieldAt(root, key ? [...open, key] : open);
    if (!field || !form) return null;
    if (/^["']/.test(word.text)) {
      return { from: word.from + 1, options: valuesOf(field, form).map((label) => ({ label })), validFor: /^[\w.]*$/ };
    }
    if (key)
      return field.type === "boolean" ? { from: word.from, options: [{ label: "true" }, { label: "false" }] } : null;
    const named = (form.names[field.keys ?? ""] ?? []).map((label) => ({ label, apply: `${label} = ` }));
    const own = Object.entries(field.fields).map(([label, it]) => ({
      label,
      apply: `${label} = `,
      detail: it.type,
      info: it.help,
    }));
    return { from: word.from, options: [...named, ...own], validFor: /^\w*$/ };
  };
}
