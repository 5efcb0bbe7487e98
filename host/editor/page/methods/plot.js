// A consideration's response curve, as the project's own curves.lua bends it, and where the watched agent is on it.

/** @import { Spot } from "./spot.js" */

import { h, short, svg } from "../dom.js";
import { Refusal, call } from "../link.js";
import { on, state } from "../state.js";
import { valueOf } from "./spot.js";
import { store } from "./store.js";

/**
 * By spot. The last samples stay on show while the next are on their way.
 * @type {Map<string, { of: string, ys: number[], error?: string, isAsking: boolean }>}
 */
const curves = new Map();
on("project", () => curves.forEach((curve) => (curve.of = "")));

/** @param {Spot} spot */
function sampled({ path, node }) {
  const [curve, consideration] = [curves.get(path) ?? { of: "", ys: [], isAsking: false }, valueOf(node)];
  curves.set(path, curve);
  const of = JSON.stringify(consideration);
  if (curve.of === of || curve.isAsking) return curve;
  Object.assign(curve, { of, isAsking: true });
  call("methods.curve", consideration)
    .then((ys) => Object.assign(curve, { ys, error: undefined }))
    .catch((error) =>
      error instanceof Refusal ? Object.assign(curve, { ys: [], error: error.message }) : reportError(error),
    )
    .finally(() => ((curve.isAsking = false), store.redraw()));
  return curve;
}

/**
 * The watched agent's last reading of each input through this consideration: that for its target first.
 * @param {Spot} spot
 * @returns {{ input: number, value: number }[]}
 */
function readings({ keys }) {
  const { watched } = state.view ?? {};
  if (watched?.mind !== store.form.mind) return [];
  /** @type {any[]} */
  const candidates = watched.candidates.filter((/** @type {any} */ it) => it.name === keys.at(-3));
  candidates.sort((a, b) => Number(b.target === watched.target) - Number(a.target === watched.target));
  return candidates.map((it) => it.consider?.[keys[keys.length - 1]]).filter((it) => typeof it?.input === "number");
}

/**
 * The input grows to the right, whichever of `from` and `to` is the larger.
 * @param {Spot} spot
 * @param {"small" | "large"} size
 */
export function plot(spot, size) {
  const [{ ys, error }, { from, to, input }] = [sampled(spot), valueOf(spot.node)];
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const points = ys.map((y, step) => {
    const x = (100 * step) / (ys.length - 1);
    return `${from < to ? x : 100 - x},${(100 * (1 - y)).toFixed(1)}`;
  });
  const [start, end] = from < to ? [0, 100] : [100, 0];
  const line = points.join(" ");
  const seen = readings(spot);
  const marks = seen.slice(0, size === "small" ? 1 : 8).map(({ input, value }, nth) => {
    const left = 100 * Math.min(1, Math.max(0, (input - low) / (high - low)));
    return h("i", { class: nth ? "mark other" : "mark", style: `left: ${left}%; top: ${100 * (1 - value)}%` });
  });
  const picture = h(
    "span",
    { class: `plot ${size}`, role: "img", "aria-label": `Curve of ${spot.path}` },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", "data-key": line },
      ys.length > 0 && [
        svg("polygon", { points: `${start},100 ${line} ${end},100` }),
        svg("polyline", { points: line }),
      ],
    ),
    marks,
  );
  if (size === "small") return picture;
  const now =
    seen[0] && h("span", { class: "warn" }, ` is ${short(seen[0].input)}, which counts ${short(seen[0].value)}`);
  const caption = [h("span", null, short(low)), h("span", { class: "clip" }, input, now), h("span", null, short(high))];
  return h("figure", null, picture, h("figcaption", { class: "num" }, error ?? caption));
}
