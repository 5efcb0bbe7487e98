// Keys that work anywhere but in a field.

/** @type {Map<string, (event: KeyboardEvent) => void>} */
const actions = new Map();

/** Space presses a button that was reached with Tab, but not one that has the focus only for having been clicked. */
let isTabbing = false;

/**
 * @param {string} key As `KeyboardEvent.key`, in lower case.
 * @param {(event: KeyboardEvent) => void} action
 */
export function onKey(key, action) {
  actions.set(key, action);
}

addEventListener("pointerdown", () => (isTabbing = false));
addEventListener("keydown", (event) => {
  isTabbing ||= event.key === "Tab";
  const action = actions.get(event.key.toLowerCase());
  if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (target.matches?.("input:not(.scrubber), textarea, select, [contenteditable], dialog *")) return;
  if (event.key === " " && isTabbing && target.matches("button, summary")) return;
  event.preventDefault();
  action(event);
});
