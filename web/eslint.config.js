import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build", "dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["src/engine/**"], languageOptions: { globals: { ...globals.worker, Go: "readonly", fs: "readonly" } } },
  { files: ["src/node/**", "tools/**", "test/**", "testdata/**"], languageOptions: { globals: globals.node } },
  {
    // Views read the state and send actions, and change nothing themselves.
    files: ["src/views/**"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ group: ["**/store.js"], allowImportNames: ["state"] }] }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "AssignmentExpression > MemberExpression.left:not([property.name=/^(value|valueAsNumber|scrollTop|title)$/])",
          message: "Send an action.",
        },
      ],
    },
  },
  // Parts of the tests run in the page.
  { files: ["test/**"], languageOptions: { globals: globals.browser } },
];
