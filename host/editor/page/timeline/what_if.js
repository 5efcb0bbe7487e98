// The first decision that would have differed under the Methods as they are now, with the reasons on both sides.

import { fill, h, short } from "../dom.js";
import { isId } from "../ids.js";
import { call } from "../link.js";
import { idle } from "../methods/store.js";
import { watch } from "../shell/agent.js";
import { scrub } from "../shell/transport.js";
import { clock, entityName, pairs, show, spoken } from "../shell/words.js";

const MOST_CANDIDATES = 8;

const dialog = h("dialog", { id: "what-if", "aria-label": "What if" });
document.body.append(dialog);

export async function askWhatIf() {
  await idle();
  const { fork, from_s } = await call("what_if");
  const same = `Every decision since ${clock(from_s)} is the same under the Methods as they are now. Change a value, and ask again.`;
  const close = h("button", { onclick: () => dialog.close() }, "Close");
  fill(dialog, h("h3", null, "What if"), fork ? account(fork, close) : [h("p", null, same), close]);
  dialog.showModal();
}

/**
 * @param {Record<string, any>} fork The library's `Fork`.
 * @param {HTMLElement} close
 */
function account({ t, agent, values, files, recorded, replayed }, close) {
  async function goThere() {
    dialog.close();
    if (isId(agent)) await watch(agent);
    // The last moment before it, so that playing on makes the new decision.
    scrub(t - 0.001);
  }
  const changes = Object.entries(values).map(([path, [was, is]]) =>
    h("p", { class: "num" }, h("code", null, path), ` ${show(was)} → ${show(is)}`),
  );
  return [
    h("p", null, `The first decision that differs is at ${clock(t)}`, isId(agent) && `, by ${entityName(agent)}`, "."),
    h("div", { class: "dim" }, changes.length ? changes : files.join(", ")),
    h("div", { class: "sides" }, side("As it was", recorded), side("As it would be", replayed)),
    h("div", { class: "row" }, h("button", { class: "primary", onclick: goThere }, "Go to just before it"), close),
  ];
}

/**
 * @param {string} title
 * @param {Record<string, any> | null} reasons
 */
function side(title, reasons) {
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
      h("td", null, name, isId(target) && ` → ${entityName(target)}`),
      h("td", { class: "num" }, unmet ? `fails ${spoken(detail || unmet)}` : score.toFixed(2)),
    );
  return h(
    "section",
    { "aria-label": title },
    h("h3", null, title),
    h("p", null, h("strong", null, plan ?? "No Plan"), isId(target) && ` for ${entityName(target)}`, act && `: ${act}`),
    h("p", { class: "dim" }, because ?? why?.path?.join(" › ") ?? (why?.reason && spoken(why.reason))),
    operates.map(({ name, args }) => h("p", { class: "dim num" }, `asks for ${name} ${pairs(args ?? {})}`)),
    h("table", null, ranked.map(row)),
  );
}
