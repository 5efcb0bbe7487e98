// Colours Lua and JSON. It only has to look right: the host decides what a file means.

import { h } from "../dom.js";

const TOKENS = new RegExp(
  [
    /(?<comment>--\[(?<level>=*)\[[^]*?\]\k<level>\]|--.*)/,
    /(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\[\[[^]*?\]\])/,
    /(?<number>\b(?:\d[\w.]*|true|false|nil|null)\b)/,
    /(?<keyword>\b(?:and|break|do|else|elseif|end|for|function|if|in|local|not|or|repeat|return|then|until|while)\b)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/** Past this, colouring every keystroke would make typing lag. */
const MOST_CHARACTERS = 100_000;

/**
 * @param {string} text
 * @returns {(HTMLElement | string)[]}
 */
export function highlight(text) {
  if (text.length > MOST_CHARACTERS) return [text];
  const parts = [];
  let done = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    parts.push(text.slice(done, index), h("span", { class: Object.keys(groups).find((kind) => groups[kind]) }, token));
    done = index + token.length;
  }
  return [...parts, text.slice(done)];
}
