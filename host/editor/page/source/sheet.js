// A plain text area, over a coloured copy of its text with line numbers and errors.

/** @import { Problem } from "../link.js" */

import { fill, h } from "../dom.js";
import { highlight } from "./highlight.js";

/** @param {() => void} oninput */
export function sheet(oninput) {
  const area = h("textarea", { "aria-label": "Text of the file", spellcheck: "false", wrap: "off", oninput });
  const [numbers, colours] = [h("pre", { class: "numbers" }), h("pre", { class: "colours", "aria-hidden": "true" })];
  const [marks, spotlight] = [h("div", { class: "marks" }), h("div", { class: "spotlight", hidden: true })];
  const page = h("div", { class: "page" }, spotlight, marks, numbers, h("div", { class: "text" }, colours, area));
  let painted = { text: /** @type {string | undefined} */ (undefined), problems: "" };

  area.addEventListener("pointerdown", () => (spotlight.hidden = true));
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";
    // Unlike setting the value, this keeps the browser's undo.
    if (document.execCommand("insertText", false, `\n${line.match(/^[ \t]*/)}`)) event.preventDefault();
  });

  return {
    element: h("div", { class: "sheet" }, page),
    area,

    /** @param {Problem[]} problems */
    paint(problems) {
      const now = { text: area.value, problems: JSON.stringify(problems) };
      if (now.text === painted.text && now.problems === painted.problems) return;
      painted = now;
      const lines = now.text.split("\n").map((_, index) => index + 1);
      numbers.textContent = lines.join("\n");
      fill(colours, highlight(`${now.text}\n`));
      const byLine = Map.groupBy(problems, ({ line }) => Math.min(line ?? 1, lines.length));
      fill(
        marks,
        [...byLine].map(([line, [{ message }]]) =>
          h("div", { class: "fault", "data-line": line, style: `--line-number: ${line}` }, h("span", null, message)),
        ),
      );
    },

    /** @param {number} line */
    reveal(line) {
      const start = area.value.split("\n", line - 1).reduce((length, text) => length + text.length + 1, 0);
      area.setSelectionRange(start, start);
      area.focus({ preventScroll: true });
      spotlight.hidden = false;
      spotlight.style.setProperty("--line-number", String(line));
      spotlight.scrollIntoView({ block: "center", inline: "start" });
    },
  };
}
