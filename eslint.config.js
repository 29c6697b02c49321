import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "fuzz/target/", "public/", "npm/generated/"] },
  js.configs.recommended,
  { files: ["web/**", "site-templates/**"], languageOptions: { globals: globals.browser } },
  // Tests and benchmarks also hold functions that run inside a page.
  { ignores: ["web/**", "site-templates/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
];
