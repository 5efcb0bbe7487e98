// The best weights so far against the starting point.

/** @import { Comparison } from "./tuning.js" */

import { h, short } from "../dom.js";
import { attempt, toast } from "../shell/toast.js";
import { state } from "../state.js";
import { part } from "./part.js";
import { gameMetrics } from "./run.js";
import { ask, compare, tuning, watch } from "./tuning.js";

const UNPLAYABLE = { "aria-disabled": "true", title: "This needs a `play` command in the game's file." };

/** @returns {HTMLElement} */
export function comparisonSection() {
  return part(
    h("div", { class: "section ev-comparison" }),
    () => ({
      comparison: tuning.comparison,
      playing: playing(),
      isLaunched: Boolean(state.view?.setup),
      isPlayable: tuning.overview?.is_playable,
      disabled: Object.keys(tuning.best?.values ?? {}).length === 0 || tuning.jobs.length > 0,
    }),
    ({ comparison, playing, isLaunched, isPlayable, disabled }) => [
      h(
        "div",
        { class: "row" },
        h("h3", { class: "grow" }, "Against the start"),
        h(
          "button",
          { class: "quiet", disabled, "aria-pressed": `${playing === "start"}`, onclick: () => play({}) },
          isLaunched ? "Watch start" : "Apply start",
        ),
        h(
          "button",
          {
            class: "quiet",
            disabled,
            "aria-pressed": `${playing === "best"}`,
            onclick: () => play(tuning.best?.values ?? {}),
          },
          isLaunched ? "Watch best" : "Apply best",
        ),
        h("button", { disabled, onclick: compare, ...(!isPlayable && UNPLAYABLE) }, "Compare"),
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
 * A game that the editor has launched keeps its seed, so that both sides are seen in the same world. Any other's agents change as they play.
 * @param {Record<string, number>} values
 */
async function play(values) {
  const [setup, seed] = [tuning.overview?.setup, state.view?.setup?.seed];
  if (setup && seed !== undefined) watch({ ...setup, seed, values });
  else if (await attempt(ask("apply", { values }))) toast("The mind's agents have these weights now.");
}

/** @param {Comparison} comparison */
function table({ seeds, metrics }) {
  const shown = Object.entries(metrics).filter(([name]) => !name.startsWith("act:"));
  const rows = shown.map(([name, { start, tuned, luck }]) => {
    const isClear = Math.abs(tuned - start) > luck;
    return h(
      "tr",
      { class: isClear ? "ev-clear" : "dim", title: gameMetrics()[name] },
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
    h("thead", null, h("tr", null, h("th", null, `Mean of ${seeds} runs`), heads)),
    h("tbody", null, rows),
  );
}
