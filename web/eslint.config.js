import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build", "dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/engine/**"], languageOptions: { globals: { ...globals.worker, Go: "readonly", fs: "readonly" } } },
  { files: ["tools/**", "test/**"], languageOptions: { globals: globals.node } },
  // Parts of the tests run in the page.
  { files: ["test/**"], languageOptions: { globals: globals.browser } },
];
