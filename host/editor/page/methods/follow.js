// Keeps the store filled for whichever tab is showing a mind, and gives that tab the keys to save and undo.

import { currentMind, on, state } from "../state.js";
import { save } from "./footer.js";
import { isBusy, letGo, send, store } from "./store.js";

/** How often the agent's lessons and readings are redrawn. */
const LIVE_MS = 200;

/** @type {{ panel: HTMLElement, draw: () => void, picked?: () => string | undefined }[]} */
const tabs = [];
const shown = () => tabs.find(({ panel }) => !panel.hidden);

/**
 * @param {HTMLElement} panel
 * @param {() => void} draw It may be called before the store has a form.
 * @param {() => string | undefined} [picked] A mind to show in place of the current one.
 */
export function showMindIn(panel, draw, picked) {
  if (tabs.push({ panel, draw, picked }) > 1) return;
  let isDrawing = false;
  store.redraw = () => {
    // Taking a focused field away raises its events, in the middle of the patch.
    if (isDrawing) return;
    isDrawing = true;
    try {
      shown()?.draw();
    } finally {
      isDrawing = false;
    }
  };
  follow();
  addEventListener("keydown", (event) => shown() && shortcut(event));
}

/** Asks again whenever the files, the agent or its values have changed, but only while a tab is on show. */
function follow() {
  const last = { project: state.project, mind: "", values: "", agent: /** @type {unknown} */ (null), drawn_ms: 0 };
  on("view", () => {
    if (!shown() || isBusy() || performance.now() - last.drawn_ms < LIVE_MS) return;
    const { watched, values, epoch } = state.view ?? {};
    const mind = shown()?.picked?.() ?? currentMind() ?? "";
    const now = {
      project: state.project,
      mind,
      values: JSON.stringify([epoch, watched?.presets, values]),
      agent: watched?.agent,
    };
    if (now.project !== last.project || mind !== last.mind) send("declarations", { mind });
    else if (now.values !== last.values || now.agent !== last.agent) send("form", { mind });
    else store.redraw();
    Object.assign(last, now, { drawn_ms: performance.now() });
  });
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const key = event.key.toLowerCase();
  const isTyping = /** @type {Element} */ (event.target).matches("input:not([type=range], [type=number]), textarea");
  if (!(event.ctrlKey || event.metaKey) || !store.form || !(key === "s" || ("zy".includes(key) && !isTyping))) return;
  event.preventDefault();
  letGo();
  const { form } = /** @type {HTMLInputElement} */ (event.target);
  if (key === "s" && form?.matches(".actions")) form.requestSubmit();
  else if (key === "s") save();
  else send(key === "y" || event.shiftKey ? "redo" : "undo");
}
