// The recommended lints, with the globals of the place where each script runs.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["browser/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["test/*"], languageOptions: { globals: globals.node } },
];
