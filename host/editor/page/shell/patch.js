// Updates a panel in place. Replacing its elements many times a second would lose clicks, focus and scroll.

/** @import { Child } from "../dom.js" */
/** @import { VNode } from "../vendor/snabbdom.js" */

import { h } from "../dom.js";
import { htmlDomApi, init, vnode } from "../vendor/snabbdom.js";

/** @type {WeakMap<Element, VNode>} */
const shown = new WeakMap();

// An element that is new goes in as it was built, with its listeners.
const createElement = (/** @type {unknown} */ _, /** @type {any} */ { built }) => (built.replaceChildren(), built);
const update = init([], { ...htmlDomApi, createElement });

/**
 * Makes an element's children look like these. An element that stays keeps its first listeners, so one whose
 * listeners hold on to something that can change needs a `data-key` which changes with it.
 * @param {Element} element
 * @param {...Child} children
 */
export function patch(element, ...children) {
  const before = shown.get(element) ?? vnode("div", {}, [], undefined, element);
  shown.set(element, update(before, vnode("div", {}, described(h("div", null, children)), undefined, undefined)));
}

/**
 * @param {Element} parent
 * @returns {VNode[]}
 */
function described(parent) {
  const counts = new Map();
  return [...parent.childNodes].map((built) => {
    if (!(built instanceof Element)) return vnode(undefined, undefined, undefined, built.nodeValue ?? "", undefined);
    const identity = `${built.nodeName} ${built.classList[0]} ${built.getAttribute("data-key")}`;
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    const value = isField(built) ? built.value : undefined;
    const data = { key: `${identity} ${counts.get(identity)}`, built, value, hook };
    return vnode(built.localName, data, described(built), undefined, undefined);
  });
}

/**
 * @param {unknown} element
 * @returns {element is HTMLInputElement | HTMLSelectElement}
 */
const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLSelectElement;

const hook = {
  /** @type {(old: VNode, wanted: VNode) => void} */
  prepatch(old, wanted) {
    const [element, built] = /** @type {HTMLElement[]} */ ([old.elm, wanted.data?.built]);
    if (isField(element) && element === document.activeElement) return void (wanted.children = old.children);
    for (const name of element.getAttributeNames().filter((name) => !built.hasAttribute(name))) {
      element.removeAttribute(name);
    }
    for (const { name, value } of [...built.attributes].filter((it) => element.getAttribute(it.name) !== it.value)) {
      // The page's content policy forbids the attribute, but not the property.
      if (name === "style") element.style.cssText = value;
      else element.setAttribute(name, value);
    }
  },
  /** @type {(old: VNode, wanted: VNode) => void} */
  postpatch(_, { elm, data }) {
    if (isField(elm) && elm !== document.activeElement && elm.value !== data?.value) elm.value = data?.value;
  },
  /** @type {(old: VNode, made: VNode) => void} */
  create(old, made) {
    hook.postpatch(old, made);
  },
};
