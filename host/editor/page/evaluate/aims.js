// Tuning with no designer: towards target metrics, or Reviews that meet their Expects.

/** @import { Aim } from "./tuning.js" */

import { h, short } from "../dom.js";
import { part } from "./part.js";
import { gameMetrics } from "./run.js";
import { change, tuning } from "./tuning.js";

const EXPECTS_MET = "expects:met";

/** @param {string} metric */
const spoken = (metric) => (metric === EXPECTS_MET ? "Expects met" : metric);

/**
 * @param {string} metric
 * @param {Aim | undefined} aim
 */
function setAim(metric, aim) {
  change("aim", { aims: { ...tuning.overview?.aims, [metric]: aim } });
}

/** @returns {HTMLElement} */
export function aimsSection() {
  const metric = h("select", { class: "grow", "aria-label": "Metric to aim at" });
  part(
    metric,
    () => [EXPECTS_MET, ...Object.keys(gameMetrics())],
    (names) => names.map((value) => h("option", { value }, spoken(value))),
  );
  const mean = h("input", { type: "number", step: "any", required: true, disabled: true, "aria-label": "Target mean" });
  const way = h(
    "select",
    { "aria-label": "Aim", onchange: () => (mean.disabled = way.value !== "target") },
    ["most", "least", "target"].map((value) => h("option", { value }, value)),
  );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    setAim(metric.value, way.value === "target" ? { target: mean.valueAsNumber } : way.value);
  };
  const held = part(
    h("div", { class: "row ev-pills" }),
    () => Object.entries(tuning.overview?.aims ?? {}),
    (aims) =>
      aims.map(([name, aim]) => {
        const words = typeof aim === "string" ? `${aim} ${spoken(name)}` : `${spoken(name)} at ${aim.target}`;
        const onclick = () => setAim(name, undefined);
        return h("button", { "aria-pressed": "true", title: "Take this aim away", onclick }, `${words} ×`);
      }),
  );
  const form = h("form", { class: "row", onsubmit }, metric, way, mean, h("button", null, "Aim"));
  const missed = part(
    h("div", { class: "warn", role: "status" }),
    () => Object.entries(tuning.best?.missed ?? {}),
    (all) =>
      all.map(([name, { tuned }]) =>
        h("p", null, `The aim for ${name} is missed: the best weights give ${short(tuned)}.`),
      ),
  );
  return h("div", { class: "section ev-aims" }, h("h3", null, "Tune automatically"), form, held, missed);
}
