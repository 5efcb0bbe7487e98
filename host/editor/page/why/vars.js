// A planner's own variables, such as an enemy's aggro, and its threat list.

/** @import { Watched } from "./parts.js" */

import { h, short } from "../dom.js";
import { exact, isId } from "../ids.js";
import { editAgent, isLocked } from "../shell/agent.js";
import { field } from "../shell/controls.js";
import { entityName, show } from "../shell/words.js";

/** @param {Watched} watched */
export function varsGrid({ vars, threats }) {
  const cells = Object.entries(vars).map(([name, value]) =>
    h("label", { "data-key": name }, h("span", { class: "dim clip", title: name }, name), control(name, value)),
  );
  const threatened = threats.map((/** @type {number[]} */ [id, amount]) => `${entityName(id)}: ${short(amount)}`);
  return [
    cells.length > 0 && h("div", { class: "vars num" }, cells),
    threatened.length > 0 && h("p", { class: "threats dim clip num" }, `Threats · ${threatened.join(" · ")}`),
  ];
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function control(name, value) {
  const isNumber = typeof value === "number" || isId(value);
  /** @param {string} text */
  const apply = (text) => {
    const word = ["true", "false"].includes(text) ? text === "true" : text;
    editAgent("state", { fields: { [`vars.${name}`]: isNumber ? exact(text) : word } });
  };
  const kind = isNumber ? { type: "number", step: "any", required: true } : {};
  return field(name, show(value), apply, { ...kind, disabled: isLocked() });
}
