// Sets two presets side by side, and bakes one into the Method files.

import { h } from "../dom.js";
import { attempt, toast } from "../shell/toast.js";
import { state } from "../state.js";
import { choice } from "./goal.js";
import { part } from "./part.js";
import { ask, tuning } from "./tuning.js";

/** @returns {HTMLElement} */
export function differences() {
  const chosen = { from: "", to: "" };
  /** @type {[string, [unknown, unknown]][]} */
  let rows = [];
  let [asked, isAsking] = ["", false];
  const presets = () => state.project?.minds[tuning.mind]?.presets ?? [];

  /** Reads them again when the choice or a file has changed. */
  function follow() {
    for (const side of /** @type {const} */ (["from", "to"])) if (!presets().includes(chosen[side])) chosen[side] = "";
    const wanted = JSON.stringify([tuning.mind, chosen, state.view?.revision]);
    if (wanted === asked) return;
    [asked, isAsking, rows] = [wanted, false, []];
    if (chosen.from === chosen.to) return;
    const [from, to] = [chosen.from, chosen.to].map((name) => (name ? [name] : []));
    attempt(ask("diff", { from, to })).then((found) => asked === wanted && (rows = Object.entries(found ?? {})));
  }

  async function bake() {
    isAsking = false;
    const baked = await attempt(ask("bake", { name: chosen.to }));
    const shifted = baked?.shifted.length ? ` These presets changed with them: ${baked.shifted.join(", ")}.` : "";
    if (baked) toast(`Wrote ${baked.files.join(", ")}.${shifted}`);
  }

  const question = () => [
    h("span", { class: "grow warn" }, `Write ${chosen.to} into the Method files? Every preset builds on them.`),
    h("button", { onclick: bake }, "Bake"),
    h("button", { class: "quiet", onclick: () => (isAsking = false) }, "Cancel"),
  ];
  const cell = (/** @type {unknown} */ value) => h("td", { class: "num" }, JSON.stringify(value ?? null));
  return part(
    h("div", { class: "ev-differences" }),
    () => (follow(), { ...chosen, rows, isAsking, names: ["", ...presets()] }),
    ({ from, to, rows, isAsking, names }) => [
      h(
        "div",
        { class: "row" },
        choice("Differences from", from, names, (name) => (chosen.from = name)),
        choice("to", to, names, (name) => (chosen.to = name)),
      ),
      h(
        "table",
        null,
        rows.map(([path, pair]) => h("tr", null, h("td", null, path), pair.map(cell))),
      ),
      !from && rows.length > 0 && h("div", { class: "row" }, isAsking ? question() : bakeButton()),
    ],
  );

  function bakeButton() {
    return h("button", { onclick: () => (isAsking = true) }, "Bake into the Method files…");
  }
}
