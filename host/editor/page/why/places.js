// Places: how far the agent has come on its routes, and what its position queries have made of their points.

/** @import { Query } from "../shell/queries.js" */
/** @import { Watched } from "./parts.js" */

import { h } from "../dom.js";
import { INK } from "../shell/colors.js";
import { drawnQuery, queries, shown } from "../shell/queries.js";
import { clock, show } from "../shell/words.js";
import { state } from "../state.js";
import { meter, stage } from "./parts.js";

const MOST_VERDICTS = 6;

/** @param {Watched} watched */
export function placesSection({ lists }) {
  const routes = (lists.routes ?? []).filter((/** @type {any} */ row) => state.view?.routes[row.route]);
  const all = queries();
  return routes.length + all.length > 0 && stage("Places", null, routes.map(routeRow), all.map(queryRows));
}

/** @param {{ entry: string, route: string, point: number }} row */
function routeRow({ entry, route, point }) {
  const progress = point ? `making for point ${point} of ${state.view?.routes[route].length}` : "over";
  return h(
    "p",
    { class: "dim num", "data-key": entry },
    h("b", null, entry),
    ` follows the route ${route}: ${progress}`,
  );
}

/** @param {Query} query */
function queryRows(query) {
  const { query: name, at_s, points, best } = query;
  const isDrawn = drawnQuery()?.query === name;
  const outcome = best ? `chose ${show(points[best - 1][0])}` : "has chosen none";
  return h(
    "div",
    { "data-key": name },
    h(
      "button",
      { class: "line query num", "aria-expanded": String(isDrawn), onclick: () => (shown.query = name) },
      h("b", { class: "clip" }, name),
      h("span", { class: "dim clip" }, `${outcome} of ${points.length} points, at ${clock(at_s)}`),
    ),
    isDrawn && h("div", { class: "detail" }, working(query), verdicts(query)),
  );
}

/** @param {Query} query */
function working({ consider = {} }) {
  return Object.entries(consider).map(([name, { input, value }]) =>
    h(
      "div",
      { class: "gauge num", "data-key": name },
      h("span", { class: "clip" }, name),
      h("span", { class: "dim clip" }, show(input)),
      meter([{ size: value, color: INK.good }], 1),
      h("span", { class: "end" }, value.toFixed(2)),
    ),
  );
}

/**
 * How many points have lost for each reason. Pointing at one picks those out in the live view.
 * @param {Query} query
 */
function verdicts({ points, best }) {
  const losers = points.filter((_, place) => place + 1 !== best);
  const groups = [...Map.groupBy(losers, ([, , why]) => why)].toSorted((a, b) => b[1].length - a[1].length);
  return groups.slice(0, MOST_VERDICTS).map(([why, { length }]) =>
    h(
      "p",
      {
        class: "dim num",
        "data-key": why,
        onpointerenter: () => (shown.why = why),
        onpointerleave: () => (shown.why = undefined),
      },
      `${length} × ${why}`,
    ),
  );
}
