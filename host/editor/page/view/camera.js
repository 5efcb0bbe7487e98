// Which part of the world is on the screen. Seen from above, x runs to the right and z runs down.

/** @typedef {[number, number, number, number]} Rect Least x and z, then greatest. */

const MARGIN_PX = 44;
/** A lone entity is not blown up to fill the screen. */
const LEAST_FIT_M = 24;
const SCALES = { least: 1e-7, most: 400 };

export class Camera {
  x = 0;
  z = 0;
  /** Pixels to a metre. */
  scale = 10;
  #screen;

  /** @param {{ width: number, height: number }} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  /**
   * @param {number} x
   * @param {number} z
   * @returns {[number, number]}
   */
  toScreen(x, z) {
    return [(x - this.x) * this.scale + this.#screen.width / 2, (z - this.z) * this.scale + this.#screen.height / 2];
  }

  /**
   * @param {number} left_px
   * @param {number} top_px
   * @returns {[number, number]}
   */
  toWorld(left_px, top_px) {
    const { width, height } = this.#screen;
    return [(left_px - width / 2) / this.scale + this.x, (top_px - height / 2) / this.scale + this.z];
  }

  /**
   * @param {number} margin_px
   * @returns {Rect}
   */
  rect(margin_px) {
    const { width, height } = this.#screen;
    return [...this.toWorld(-margin_px, -margin_px), ...this.toWorld(width + margin_px, height + margin_px)];
  }

  /** @param {Rect} rect */
  fit([x0, z0, x1, z1]) {
    /** @type {(size_px: number, size_m: number) => number} */
    const scale = (size_px, size_m) => Math.max(size_px - 2 * MARGIN_PX, MARGIN_PX) / Math.max(size_m, LEAST_FIT_M);
    [this.x, this.z] = [(x0 + x1) / 2, (z0 + z1) / 2];
    this.scale = Math.min(scale(this.#screen.width, x1 - x0), scale(this.#screen.height, z1 - z0));
  }

  /**
   * Keeps what is under a point of the screen there.
   * @param {number} factor
   * @param {number} left_px
   * @param {number} top_px
   */
  zoom(factor, left_px, top_px) {
    const [x, z] = this.toWorld(left_px, top_px);
    const scale = Math.min(SCALES.most, Math.max(SCALES.least, this.scale * factor));
    this.x = x + ((this.x - x) * this.scale) / scale;
    this.z = z + ((this.z - z) * this.scale) / scale;
    this.scale = scale;
  }
}

/**
 * The least rectangle that holds them all, whichever way round their corners are.
 * @param {number[][]} rects
 * @returns {Rect | undefined}
 */
export function around(rects) {
  /** @type {Rect} */
  const all = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x0, z0, x1, z1] of rects) {
    [all[0], all[1]] = [Math.min(all[0], x0, x1), Math.min(all[1], z0, z1)];
    [all[2], all[3]] = [Math.max(all[2], x0, x1), Math.max(all[3], z0, z1)];
  }
  return rects.length ? all : undefined;
}
