// Meters: where each stands, and what is moving it.

/** @import { Watched } from "./parts.js" */

import { h, short } from "../dom.js";
import { valueAt } from "../shell/agent.js";
import { INK } from "../shell/colors.js";
import { entityName, signed } from "../shell/words.js";
import { meter, stage } from "./parts.js";

/** @typedef {{ name: string, value: number, per_s: number, target?: number, level?: string, rates?: object }} Meter */

/** @param {Watched} watched */
export function metersSection({ meters }) {
  return meters.length > 0 && stage("Meters", null, meters.map(meterRow));
}

/** @param {Meter} row */
function meterRow({ name, value, per_s, target, level, rates = {} }) {
  const [min, max] = ["min", "max"].map((end) => valueAt(`observe.meters.${name}.${end}`));
  const moving = Object.entries(rates).filter(([, rate]) => rate !== 0);
  const causes = moving.map(([cause, rate]) => `${cause} ${signed(rate)}`).join(", ");
  const motion = moving.length || per_s ? `${causes || signed(per_s)} a second` : "steady";
  return h(
    "div",
    { class: "gauge num", "data-key": `${name} ${target}` },
    h(
      "span",
      { class: "clip" },
      name,
      target !== undefined && h("span", { class: "dim" }, ` of ${entityName(target)}`),
    ),
    h("span", { class: "dim clip", title: motion }, level && [h("b", null, level), " · "], motion),
    meter([{ size: value - min, color: INK.warn }], max - min),
    h("span", { class: "end" }, short(value)),
  );
}
