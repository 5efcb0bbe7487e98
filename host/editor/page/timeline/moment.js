// What can be done with the moment that is shown: playing on from it, and pinning its decision; and with the run, what if.

import { fill, h } from "../dom.js";
import { exact, isId } from "../ids.js";
import { Refusal, call } from "../link.js";
import { keysAt } from "../shell/agent.js";
import { menu } from "../shell/controls.js";
import { wish } from "../shell/feed.js";
import { control, unlessLaunched } from "../shell/transport.js";
import { attempt, toast } from "../shell/toast.js";
import { clock, entityName } from "../shell/words.js";
import { on, state } from "../state.js";
import { mending } from "./mend.js";
import { askWhatIf } from "./what_if.js";

/** @returns {HTMLElement[]} */
export function momentButtons() {
  const playOn = h("button", null, "Play on from here");
  playOn.onclick = () =>
    playOn.ariaDisabled
      ? toast(playOn.title, "warning")
      : during(playOn, call("play_from", { at_s: state.view?.time }));

  const title =
    "Find the decisions of this run and the stored ones that would differ under the Methods as they are now";
  const whatIf = h("button", { title, onclick: askWhatIf }, "What if…");

  const sheet = h("div", { id: "pin", popover: true });
  const pin = h("button", { popovertarget: "pin", title: "Keep this decision as a test" }, "Pin…");
  sheet.addEventListener("beforetoggle", () => {
    if (sheet.matches(":popover-open")) return;
    if (state.view?.setup) control({ paused: true });
    fill(sheet, pinForm(sheet));
  });

  on("view", () => {
    const barred = unlessLaunched().title ?? (wish.at === undefined && "Go back on the timeline first.");
    playOn.ariaDisabled = barred ? "true" : null;
    playOn.title = barred || "Forget what came after this moment, and play on under the Methods as they are now";
  });
  return [playOn, whatIf, pin, sheet];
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
  if (!watched) return h("p", null, "Click an agent in the live view, to pin a decision of its.");
  const nodes = keysAt("plan.nodes").filter((name) => name !== state.view?.values["plan.root"]);
  const listed = [...(state.project?.minds[watched.mind]?.plans ?? []), ...rules.map(({ unit }) => unit), ...nodes];
  const plans = listed.length ? listed : keysAt("plan.acts");
  /** @type {{ id?: number }[]} */
  const memory = watched.memory;
  /** @type {[string, string][]} */
  const targets = memory.flatMap(({ id }) => (id === undefined || id === null ? [] : [[String(id), entityName(id)]]));
  const plan = menu("Plan", [["", "as it chose"], ...new Set(plans)], "", () => {});
  const target = menu("Target", [["", "as it chose"], ...targets], "", () => {});
  const began_s = watched.plan ? watched.state["plan.started_s"] : time;
  const canGoBack = began_s < time && began_s >= (state.view?.earliest ?? 0);
  /** @type {[string, string][]} */
  const earlier = canGoBack ? [["began", `as it took up ${watched.plan}, at ${clock(began_s)}`]] : [];
  const when = menu("When", [["", `at ${clock(time)}`], ...earlier], "", () => {});
  const about = h("input", { "aria-label": "Why", placeholder: "Here it should…" });
  const name = h("input", { "aria-label": "File", placeholder: "from the Plan and the time" });
  const save = h("button", { class: "primary" }, "Pin");

  const kept = h("p", { role: "status" });
  const asked = () => {
    const expect = { plan: plan.value || null, target: target.value ? exact(target.value) : null };
    return {
      at_s: when.value ? began_s : time,
      is_exact: true,
      agent: watched.agent,
      expect,
      about: about.value.trim() || null,
    };
  };

  /** An agent may not be free to leave its Plan, but it was when it chose that. */
  function goBack() {
    when.value = "began";
    sayWhatIsKept();
    return `No values were found that make it switch at ${clock(time)}, so this is for when it took up ${watched?.plan}.`;
  }
  const mend = mending(asked, canGoBack ? { at_s: began_s, take: goBack } : undefined);
  sheet.addEventListener("beforetoggle", mend.forget, { once: true });

  function onchange() {
    mend.forget();
    // Once one part is chosen, the other may be anything.
    for (const it of [plan, target]) it.options[0].text = plan.value || target.value ? "any" : "as it chose";
    // What it chose is always kept from when it chose it.
    when.disabled = !(plan.value || target.value);
    sayWhatIsKept();
  }

  async function sayWhatIsKept() {
    const pin = asked();
    fill(kept, "Finding the decision…");
    const words = await call("pin", { pin, is_a_trial: true }).then(
      ({ t, expect: { plan, target } }) =>
        `It keeps: at ${clock(t)}, ${plan ?? "any plan"}${isId(target) ? ` for ${entityName(target)}` : ""}.`,
      (error) => (error instanceof Refusal ? error.message : Promise.reject(error)),
    );
    if (JSON.stringify([asked().expect, asked().at_s]) === JSON.stringify([pin.expect, pin.at_s])) fill(kept, words);
  }
  onchange();
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const pin = asked();
    const pinned = await during(save, call("pin", { name: name.value.trim() || null, pin }));
    if (!pinned) return;
    const { file, failure } = pinned.outcome;
    sheet.hidePopover();
    if (failure)
      toast(`Wrote ${file}. It fails with the saved files. If it rests on unsaved changes, save them.`, "warning");
    else toast(`Wrote ${file}. Tuning will keep to it.`);
  };
  return h(
    "form",
    { onsubmit, onchange: (/** @type {Event} */ { target }) => target instanceof HTMLSelectElement && onchange() },
    h("h3", null, `Pin ${entityName(watched.agent)} at ${clock(time)}`),
    h("p", { class: "dim" }, "Keep what it chose, or say what it should have chosen. It becomes a file in scenarios/."),
    [plan, target, when, about, name].map((it) => h("label", null, h("span", { class: "dim" }, it.ariaLabel), it)),
    kept,
    mend.findings,
    h("div", { class: "row" }, mend.button, save),
  );
}
