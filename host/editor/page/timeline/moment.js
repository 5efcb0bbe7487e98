// What can be done with the moment that is shown: playing on from it, and pinning its decision.

import { fill, h } from "../dom.js";
import { exact } from "../ids.js";
import { call } from "../link.js";
import { menu } from "../shell/controls.js";
import { wish } from "../shell/feed.js";
import { control } from "../shell/transport.js";
import { attempt, toast } from "../shell/toast.js";
import { clock, entityName } from "../shell/words.js";
import { on, state } from "../state.js";

/**
 * Only a sample game can be played again, which both of these need.
 * @returns {HTMLElement[]}
 */
export function momentButtons() {
  const title = "Forget what came after this moment, and play on under the Methods as they are now";
  const playOn = h("button", { title, hidden: true }, "Play on from here");
  playOn.onclick = () => during(playOn, call("play_from", { at_s: state.view?.time }));

  const sheet = h("div", { id: "pin", popover: true });
  const pin = h("button", { popovertarget: "pin", title: "Keep this decision as a test", hidden: true }, "Pin…");
  sheet.addEventListener("beforetoggle", () => {
    if (sheet.matches(":popover-open")) return;
    control({ paused: true });
    fill(sheet, pinForm(sheet));
  });

  on("view", () => {
    playOn.hidden = !state.view?.setup || wish.at === undefined;
    pin.hidden = !state.view?.setup || !state.view.watched;
  });
  return [playOn, pin, sheet];
}

/**
 * Keeps a button from being pressed again until its call is answered.
 * @template Result
 * @param {HTMLButtonElement} button
 * @param {Promise<Result>} answer
 */
function during(button, answer) {
  button.disabled = true;
  return attempt(answer).finally(() => (button.disabled = false));
}

/** @param {HTMLElement} sheet */
function pinForm(sheet) {
  const { watched, time = 0, rules = [] } = state.view ?? {};
  if (!watched) return undefined;
  const plans = [...(state.project?.minds[watched.mind]?.plans ?? []), ...rules.map(({ unit }) => unit)];
  /** @type {{ id?: number }[]} */
  const memory = watched.memory;
  /** @type {[string, string][]} */
  const targets = memory.flatMap(({ id }) => (id === undefined || id === null ? [] : [[String(id), entityName(id)]]));
  const plan = menu("Plan", [["", "as it chose"], ...new Set(plans)], "", () => {});
  const target = menu("Target", [["", "as it chose"], ...targets], "", () => {});
  const about = h("input", { "aria-label": "Why", placeholder: "Here it should…" });
  const name = h("input", { "aria-label": "File", placeholder: "from the Plan and the time" });
  const save = h("button", { class: "primary" }, "Pin");

  // Once one part is chosen, the other may be anything.
  const onchange = () => {
    for (const it of [plan, target]) it.options[0].text = plan.value || target.value ? "any" : "as it chose";
  };
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const expect = { plan: plan.value || null, target: target.value ? exact(target.value) : null };
    const pin = { at_s: time, agent: watched.agent, expect, about: about.value.trim() || null };
    const pinned = await during(save, call("pin", { name: name.value.trim() || null, pin }));
    if (!pinned) return;
    const { file, failure } = pinned.outcome;
    sheet.hidePopover();
    if (failure) toast(`Wrote ${file}. It fails for now; tuning prefers weights that mend it.`, "warning");
    else toast(`Wrote ${file}. Tuning will keep to it.`);
  };
  return h(
    "form",
    { onsubmit, onchange },
    h("h3", null, `Pin ${entityName(watched.agent)} at ${clock(time)}`),
    h("p", { class: "dim" }, "Keep what it chose, or say what it should have chosen. It becomes a file in scenarios/."),
    [plan, target, about, name].map((it) => h("label", null, h("span", { class: "dim" }, it.ariaLabel), it)),
    save,
  );
}
