// Five stars that show a score and take a new one.

import { h, svg } from "../dom.js";

const OUTLINE = "M12 2.5l2.9 6.1 6.6.9-4.8 4.6 1.2 6.6-5.9-3.2-5.9 3.2 1.2-6.6L2.5 9.5l6.6-.9z";

/**
 * @param {number} stars 0 for no score.
 * @param {(stars: number) => void} give
 * @returns {HTMLElement}
 */
export function starButtons(stars, give) {
  const button = (/** @type {number} */ nth) =>
    h(
      "button",
      { class: nth <= Math.round(stars) && "lit", "aria-label": `${nth} of 5`, onclick: () => give(nth) },
      svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: OUTLINE })),
    );
  const label = stars ? `${stars} of 5 stars` : "No score";
  return h(
    "span",
    { class: "ev-stars", role: "group", "aria-label": label, title: label },
    [1, 2, 3, 4, 5].map(button),
  );
}
