// The best weights so far against the starting point.

/** @import { Comparison } from "./tuning.js" */

import { h, short } from "../dom.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { metricHelp } from "./run.js";
import { compare, tuning, watch } from "./tuning.js";

/** @returns {HTMLElement} */
export function comparisonSection() {
  return part(
    h("div", { class: "section ev-comparison" }),
    () => ({
      comparison: tuning.comparison,
      playing: playing(),
      disabled: Object.keys(tuning.best?.values ?? {}).length === 0 || tuning.jobs.length > 0,
    }),
    ({ comparison, playing, disabled }) => [
      h(
        "div",
        { class: "row" },
        h("h3", { class: "grow" }, "Against the start"),
        h(
          "button",
          { class: "quiet", disabled, "aria-pressed": `${playing === "start"}`, onclick: () => play({}) },
          "Watch start",
        ),
        h(
          "button",
          {
            class: "quiet",
            disabled,
            "aria-pressed": `${playing === "best"}`,
            onclick: () => play(tuning.best?.values ?? {}),
          },
          "Watch best",
        ),
        h("button", { disabled, onclick: compare }, "Compare"),
      ),
      comparison && table(comparison),
    ],
  );
}

/** @returns {"start" | "best" | undefined} Which side the live view has, if there are two. */
function playing() {
  const { presets, values } = state.view?.setup ?? {};
  const [now, best] = [values, tuning.best?.values].map((it) => JSON.stringify(it ?? {}));
  if (best === "{}" || presets?.join() !== tuning.overview?.presets.join()) return undefined;
  if (now === best) return "best";
  return now === "{}" ? "start" : undefined;
}

/**
 * Keeps the seed, so that both sides are seen in the same world.
 * @param {Record<string, number>} values
 */
function play(values) {
  const setup = tuning.overview?.setup;
  if (setup) watch({ ...setup, seed: state.view?.setup?.seed ?? setup.seed, values });
}

/** @param {Comparison} comparison */
function table({ seeds, metrics }) {
  const rows = Object.entries(metrics).map(([name, { start, tuned, luck }]) => {
    const isClear = Math.abs(tuned - start) > luck;
    return h(
      "tr",
      { class: isClear ? "ev-clear" : "dim", title: metricHelp(name) },
      h("td", null, name),
      [short(start), short(tuned)].map((text) => h("td", { class: "num" }, text)),
      h("td", { class: "num" }, tuned > start && "+", short(tuned - start)),
      h("td", { class: "num dim" }, `± ${Number(luck.toPrecision(2))}`),
    );
  });
  const heads = ["Start", "Best", "Change", "Chance"].map((text) => h("th", { class: "num" }, text));
  return h(
    "table",
    null,
    h("thead", null, h("tr", null, h("th", null, `Mean of ${seeds} matches`), heads)),
    h("tbody", null, rows),
  );
}
