// A piece of the panel that is drawn again only when what it shows has changed, so that focus and clicks survive.

/** @import { Child } from "../dom.js" */

import { fill } from "../dom.js";

/** @type {(() => void)[]} */
const parts = [];

/**
 * @template Shown
 * @param {HTMLElement} element
 * @param {() => Shown} pick Plain data.
 * @param {(shown: Shown) => Child} draw
 * @returns {HTMLElement}
 */
export function part(element, pick, draw) {
  /** @type {string | undefined} */
  let drawn;
  parts.push(() => {
    const shown = pick();
    const key = JSON.stringify([shown]);
    if (key === drawn) return;
    drawn = key;
    fill(element, draw(shown));
  });
  return element;
}

export function redraw() {
  for (const update of parts) update();
}
