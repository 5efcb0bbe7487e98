import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const asText = "Names and notes must stay text; build elements with h().";

export default defineConfig(
  globalIgnores(["target", "host/editor/page/vendor"]),
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  {
    files: ["host/editor/page/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: asText })),
      ],
    },
  },
  // A test hands some of its functions to the browser.
  {
    files: ["tests/browser/**/*.js", "host/editor/vendor.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
);
