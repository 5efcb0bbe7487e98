// Updates a panel in place. Replacing its elements many times a second would lose clicks, focus and scroll.

/** @import { Child } from "../dom.js" */

import { h } from "../dom.js";

/**
 * Makes an element's children look like these. An element that stays keeps its first listeners, so one whose
 * listeners hold on to something that can change needs a `data-key` which changes with it.
 * @param {Element} element
 * @param {...Child} children
 */
export function patch(element, ...children) {
  patchChildren(element, h("div", null, children));
}

/**
 * @param {Node} node
 * @returns {string}
 */
function identity(node) {
  return node instanceof Element ? `${node.nodeName} ${node.classList[0]} ${node.getAttribute("data-key")}` : "";
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
function patchChildren(shown, wanted) {
  const spare = Map.groupBy(shown.childNodes, identity);
  const children = [...wanted.childNodes].map((child) => {
    const kept = spare.get(identity(child))?.shift();
    if (kept instanceof HTMLElement) patchElement(kept, /** @type {HTMLElement} */ (child));
    else if (kept instanceof Text && kept.data !== child.nodeValue) kept.data = child.nodeValue ?? "";
    return kept ?? child;
  });
  for (const left of spare.values()) left.forEach((node) => node.remove());
  children.forEach((child, place) => {
    if (shown.childNodes[place] !== child) shown.insertBefore(child, shown.childNodes[place] ?? null);
  });
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} wanted
 */
function patchElement(shown, wanted) {
  const isField = shown instanceof HTMLInputElement || shown instanceof HTMLSelectElement;
  if (isField && shown === document.activeElement) return;
  const value = isField ? /** @type {HTMLInputElement} */ (wanted).value : "";

  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const attribute of wanted.attributes) {
    if (shown.getAttribute(attribute.name) === attribute.value) continue;
    if (attribute.name === "style") shown.style.cssText = attribute.value;
    else shown.setAttribute(attribute.name, attribute.value);
  }
  patchChildren(shown, wanted);
  if (isField && shown.value !== value) shown.value = value;
}
