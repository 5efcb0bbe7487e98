// What is wrong with the project or the connection. It stays above the live view, whichever tab is open.

/** @import { Problem } from "../link.js" */

import { h } from "../dom.js";
import { describe, link } from "../link.js";
import { on, state } from "../state.js";
import { patch } from "./patch.js";

/**
 * @param {(file: string, line: number) => void} showSource
 * @returns {HTMLElement}
 */
export function problemsBanner(showSource) {
  const lost = h(
    "div",
    { class: "notice bad", role: "alert", hidden: true },
    h("strong", null, "Not connected. Trying again…"),
    h("p", null, "If hotwit has been started afresh, open the address that it printed, with its token."),
  );
  link.addEventListener("open", () => (lost.hidden = true));
  link.addEventListener("close", () => (lost.hidden = false));
  // Pasting an address that differs only in its token does not load the page again.
  addEventListener("hashchange", () => location.reload());

  /** @param {Problem} problem */
  const line = (problem) => {
    const { file, line, message } = problem;
    if (!file) return h("p", null, message);
    const attributes = { class: "problem", "data-key": describe(problem), onclick: () => showSource(file, line ?? 1) };
    return h("button", attributes, h("code", null, `${file}:${line ?? 1}`), " ", message);
  };

  let dismissed = "";
  const warned = () => sorted().warnings.map(describe).join("\n");
  const list = h("div");
  on("view", () => {
    const { errors, remarks, warnings } = sorted();
    if (!warnings.length) dismissed = "";
    patch(
      list,
      errors.length > 0 &&
        h(
          "div",
          { class: "notice bad", role: "alert", "data-key": "errors" },
          h("strong", null, counted(errors.length, "error")),
          h(
            "span",
            { class: "dim" },
            remarks.map(({ message }) => ` · ${message}`),
          ),
          errors.map(line),
        ),
      warned() !== dismissed &&
        h(
          "div",
          { class: "notice warn", "data-key": "warnings" },
          h("button", { class: "quiet", onclick: () => (dismissed = warned()) }, "Dismiss"),
          h("strong", null, counted(warnings.length, "warning")),
          warnings.map(line),
        ),
    );
  });
  return h("div", { id: "problems" }, lost, list);
}

/** Beside errors, a warning that is about no file says what became of the save. */
function sorted() {
  const { errors = [], warnings = [] } = state.view ?? {};
  const remarks = warnings.filter(({ file }) => errors.length && !file);
  return { errors, remarks, warnings: warnings.filter((it) => !remarks.includes(it)) };
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
