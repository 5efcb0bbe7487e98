// A canvas that fills its box sharply, and knows where the pointer is.

/** @import { Child } from "../dom.js" */

import { h } from "../dom.js";
import { patch } from "./patch.js";

const TOOLTIP_GAP_PX = 14;

export class Surface {
  width = 0;
  height = 0;
  /** @type {{ x: number, y: number } | undefined} */
  pointer;
  #tooltip = h("div", { class: "tooltip", role: "tooltip", hidden: true });
  #isDue = false;
  #draw;

  /**
   * @param {string} label
   * @param {(pen: CanvasRenderingContext2D) => void} draw Works in CSS pixels.
   */
  constructor(label, draw) {
    this.canvas = h("canvas", { role: "img", "aria-label": label });
    this.#draw = draw;
    document.body.append(this.#tooltip);
    new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      this.#paint();
    }).observe(this.canvas);
    for (const name of /** @type {const} */ (["pointermove", "pointerdown"])) {
      this.canvas.addEventListener(name, ({ offsetX, offsetY }) => {
        this.pointer = { x: offsetX, y: offsetY };
        this.redraw();
      });
    }
    this.canvas.addEventListener("pointerleave", () => {
      this.pointer = undefined;
      this.redraw();
    });
  }

  /** Draws once on the next frame, however often it is asked. */
  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#paint();
    });
  }

  /** @param {Child} content Shown beside the pointer, or nothing. */
  tell(content) {
    const tooltip = this.#tooltip;
    tooltip.hidden = !content || !this.pointer;
    if (!content || !this.pointer) return;
    patch(tooltip, content);
    const box = this.canvas.getBoundingClientRect();
    const [x, y] = [box.left + this.pointer.x, box.top + this.pointer.y];
    const fitsBelow = y + TOOLTIP_GAP_PX + tooltip.offsetHeight < innerHeight;
    tooltip.style.left = `${x + TOOLTIP_GAP_PX}px`;
    tooltip.style.top = `${fitsBelow ? y + TOOLTIP_GAP_PX : y - TOOLTIP_GAP_PX - tooltip.offsetHeight}px`;
  }

  #paint() {
    const { canvas } = this;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen || !width || !height) return;
    pen.save();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `500 11px ${getComputedStyle(canvas).fontFamily}`;
    pen.textBaseline = "middle";
    this.#draw(pen);
    pen.restore();
  }
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, up or down, that is at least this.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((times) => power * times >= least) ?? 10);
}
