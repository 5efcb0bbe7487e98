// Short messages that go away by themselves.

import { h } from "../dom.js";
import { Refusal } from "../link.js";

const NEWS_MS = 3000;
const TROUBLE_MS = 8000;
const MOST = 4;

const toasts = h("div", { id: "toasts", role: "status" });
document.body.append(toasts);

/**
 * @param {string} text
 * @param {"error" | "warning"} [kind]
 * @param {HTMLElement} [action] A button that goes with it.
 */
export function toast(text, kind, action) {
  [...toasts.children].find((other) => other.textContent === text)?.remove();
  const element = h("div", { class: `toast ${kind ?? ""}`, onclick: () => element.remove() }, text, action);
  toasts.append(element);
  if (toasts.children.length > MOST) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), kind || action ? TROUBLE_MS : NEWS_MS);
}

/**
 * Tells the designer if a call is refused.
 * @template Result
 * @param {Promise<Result>} promise
 * @returns {Promise<Result | undefined>} Nothing after a refusal.
 */
export async function attempt(promise) {
  try {
    return await promise;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, "error");
    return undefined;
  }
}
