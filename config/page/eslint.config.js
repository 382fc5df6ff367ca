import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker knows the browser's names, and reports the unknown ones.
      "no-undef": "off",
      complexity: ["error", 16],
      curly: "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from a workload must stay text.",
        })),
      ],
    },
  },
  {
    // These run in Node, and are not type-checked.
    files: ["dashboards/**"],
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
    rules: { "no-undef": "error" },
  },
];
