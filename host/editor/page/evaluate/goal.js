// Which goal the scores are for, and where it starts.

import { h } from "../dom.js";
import { mindMenu } from "../shell/controls.js";
import { attempt } from "../shell/toast.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { ask, change, choose, tuning } from "./tuning.js";

/** @returns {HTMLElement} */
export function goalSection() {
  let isNaming = false;
  const name = h("input", {
    class: "grow",
    required: true,
    "aria-label": "New goal's name",
    placeholder: "A name, such as cautious",
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && (isNaming = false),
  });

  /** @param {Event} event */
  async function create(event) {
    event.preventDefault();
    const goal = name.value.trim();
    if (!(await attempt(ask("overview", { goal })))) return;
    choose(tuning.mind, goal);
    [isNaming, name.value] = [false, ""];
  }

  function naming() {
    queueMicrotask(() => name.focus());
    const cancel = h("button", { type: "button", class: "quiet", onclick: () => (isNaming = false) }, "Cancel");
    return h("form", { class: "row grow", onsubmit: create }, name, h("button", null, "Create"), cancel);
  }

  return part(
    h("div", { class: "section row ev-goal" }),
    () => ({
      isNaming,
      minds: [tuning.mind, Object.keys(state.project?.minds ?? {})],
      goal: tuning.goal,
      goals: tuning.overview?.goals ?? [],
      start: tuning.overview?.presets.join(" + ") ?? "",
      presets: state.project?.minds[tuning.mind]?.presets ?? [],
    }),
    ({ goal, goals, start, presets }) =>
      isNaming
        ? naming()
        : [
            mindMenu(),
            choice("Goal", goal, ["default", ...goals], (goal) => choose(tuning.mind, goal)),
            h("button", { class: "quiet", onclick: () => (isNaming = true) }, "New goal"),
            h("span", { class: "grow" }),
            choice("Starts from", start, ["", ...presets], (it) => change("start", { presets: it ? [it] : [] })),
          ],
  );
}

/**
 * @param {string} label
 * @param {string} chosen
 * @param {string[]} names
 * @param {(name: string) => void} take
 * @returns {HTMLElement}
 */
export function choice(label, chosen, names, take) {
  const options = [...new Set([...names, chosen])].map((value) =>
    h("option", { value, selected: value === chosen }, value || "Method files"),
  );
  const select = h("select", { "aria-label": label, onchange: () => (take(select.value), select.blur()) }, options);
  return h("label", { class: "row" }, h("span", { class: "dim" }, label), select);
}
