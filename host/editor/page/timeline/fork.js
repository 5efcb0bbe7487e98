// One decision, as it was and as it would be.

import { h, short } from "../dom.js";
import { isId } from "../ids.js";
import { pairs, show, spoken } from "../shell/words.js";

const MOST_CANDIDATES = 8;
const MOST_CHANGES = 6;

/**
 * @param {Record<string, any>} fork The library's `Fork`.
 * @param {(id: number) => string} nameOf
 * @returns {HTMLElement[]}
 */
export function bothSides({ values, files, recorded, replayed }, nameOf) {
  const changes = Object.entries(values).map(([path, [was, is]]) =>
    h("p", { class: "num" }, h("code", null, path), ` ${show(was)} → ${show(is)}`),
  );
  const more = changes.length > MOST_CHANGES && h("p", null, `and ${changes.length - MOST_CHANGES} more`);
  return [
    h("div", { class: "dim" }, changes.length ? [changes.slice(0, MOST_CHANGES), more] : files.join(", ")),
    h("div", { class: "sides" }, side("As it was", recorded, nameOf), side("As it would be", replayed, nameOf)),
  ];
}

/**
 * @param {string} title
 * @param {Record<string, any> | null} reasons
 * @param {(id: number) => string} nameOf
 */
function side(title, reasons, nameOf) {
  /** @type {Record<string, any>} */
  const { plan, target, act, why, because, candidates = [], records = [] } = reasons ?? {};
  const ranked = [...candidates].sort((a, b) => b.score - a.score).slice(0, MOST_CANDIDATES);
  const operates = [...records].filter(({ stage, event }) => stage === "operate" && event === "start");
  /** @param {Record<string, any>} it */
  const row = ({ name, target, score, unmet, detail, consider = {} }) =>
    h(
      "tr",
      {
        title: Object.entries(consider)
          .map(([key, it]) => `${key} ${short(it.value)}`)
          .join("\n"),
      },
      h("td", null, name, isId(target) && ` → ${nameOf(target)}`),
      h("td", { class: "num" }, unmet ? `fails ${spoken(detail || unmet)}` : score.toFixed(2)),
    );
  return h(
    "section",
    { "aria-label": title },
    h("h3", null, title),
    h("p", null, h("strong", null, plan ?? "No Plan"), isId(target) && ` for ${nameOf(target)}`, act && `: ${act}`),
    h("p", { class: "dim" }, because ?? why?.path?.join(" › ") ?? (why?.reason && spoken(why.reason))),
    operates.map(({ name, args }) => h("p", { class: "dim num" }, `asks for ${name} ${pairs(args ?? {})}`)),
    h("table", null, ranked.map(row)),
  );
}
