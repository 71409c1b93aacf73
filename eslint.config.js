import { readFileSync, readdirSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

const assets = "src/output/assets";

// Browsers refuse modules from file://, so the report's scripts share one scope. Each lists what it
// offers the others in an `exported` comment.
const sharedByReport = readdirSync(new URL(assets, import.meta.url))
  .filter((name) => /^report-.*\.js$/.test(name))
  .map((name) => readFileSync(new URL(`${assets}/${name}`, import.meta.url), "utf8"))
  .flatMap((text) => text.match(/\/\* exported ([^*]*)\*\//)?.[1].match(/\w+/g) ?? []);

export default [
  { ignores: ["build*/", "tests/data/", "testrepos/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["*.js", "scripts/*.js", "tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: [`${assets}/*.js`, "src/serve/assets/*.js"],
    languageOptions: { ecmaVersion: 2022, sourceType: "script", globals: globals.browser },
    rules: {
      // Text from a repository must never be parsed as markup or code.
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
        { object: "document", property: "write" },
      ],
    },
  },
  {
    files: [`${assets}/report-*.js`],
    languageOptions: {
      globals: Object.fromEntries(sharedByReport.map((name) => [name, "readonly"])),
    },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
