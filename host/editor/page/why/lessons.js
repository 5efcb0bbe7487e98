// Review and evaluate: what the agent has concluded, and what that has changed in it.

/** @import { Watched } from "./parts.js" */

import { h, short } from "../dom.js";
import { editAgent, lately, valueAt } from "../shell/agent.js";
import { clock, signed, spoken } from "../shell/words.js";
import { state } from "../state.js";
import { action, note, stage } from "./parts.js";

const REVIEWS = 3;

export function reviewSection() {
  const reviews = lately(REVIEWS, (entry) => entry.stage === "review");
  const rows = reviews.map(({ t, name, score, why = {} }) =>
    h(
      "div",
      { class: "review num" },
      h("span", { class: "dim" }, clock(t)),
      h("span", { class: "clip" }, name),
      h(
        "span",
        { class: "dim clip" },
        why.imposed ? "handed to it" : `${why.act ?? why.operate}: ${spoken(why.outcome)}`,
      ),
      h("span", { class: `end ${score > 0 ? "good" : "bad"}` }, signed(score)),
    ),
  );
  return stage("Review", note(!rows.length && "none yet"), rows);
}

/** @param {Watched} watched */
export function evaluateSection({ learned }) {
  const rows = Object.entries(learned).map(([path, offset]) => {
    const [cause] = lately(1, (entry) => entry.stage === "evaluate" && entry.path === path);
    return h(
      "div",
      { class: "lesson num", "data-key": path },
      h("span", { class: "clip", title: path }, path),
      h("span", { class: "dim clip" }, cause && `${cause.why?.review}, ${clock(cause.t).slice(0, -2)}`),
      h(
        "span",
        { class: "end", title: signed(offset) },
        h("span", { class: "dim" }, `${short(state.view?.values[path] ?? 0)} → `),
        h("span", { class: "warn" }, short(valueAt(path) ?? offset)),
      ),
    );
  });
  const idle = valueAt("evaluate.learning_rate") ? "it has learned nothing yet" : "learning is off";
  return stage(
    "Evaluate",
    [
      note(rows.length ? "what it has learned in this match" : idle),
      rows.length > 0 && action("Unlearn", "Drop all that it has learned", () => editAgent("unlearn")),
    ],
    rows,
  );
}
