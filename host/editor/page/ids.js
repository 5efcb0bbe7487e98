// Entity ids have 64 bits. One that a JavaScript number would round is a BigInt in the page, and a number in JSON.

const LONG_WHOLE_NUMBER = /[:,[]\d{16,}[,\]}]/;

Object.defineProperty(BigInt.prototype, "toJSON", {
  /** @this {bigint} */
  value() {
    return /** @type {any} */ (JSON).rawJSON(String(this));
  },
});

/**
 * A number that has been typed or picked, with all of its digits.
 * @param {string} text
 * @returns {number}
 */
export function exact(text) {
  const number = Number(text);
  // The page does no arithmetic on ids, so it can take one for a number.
  return /^\d+$/.test(text) && !Number.isSafeInteger(number) ? /** @type {any} */ (BigInt(text)) : number;
}

/**
 * @param {unknown} value
 * @returns {value is number}
 */
export function isId(value) {
  return Number.isInteger(value) || typeof value === "bigint";
}

/**
 * As `JSON.parse`.
 * @param {string} json
 * @returns {any}
 */
export function parseExactly(json) {
  if (!LONG_WHOLE_NUMBER.test(json)) return JSON.parse(json);
  /** @type {(key: string, value: any, context?: { source?: string }) => any} */
  const revive = (_, value, context) => (typeof value === "number" && context?.source ? exact(context.source) : value);
  return JSON.parse(json, revive);
}
