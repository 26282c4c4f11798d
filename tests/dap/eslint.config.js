"use strict";

const { configs } = require("@eslint/js");

module.exports = [
  configs.recommended,
  {
    languageOptions: { sourceType: "commonjs", globals: { process: "readonly", setTimeout: "readonly" } },
    rules: { eqeqeq: "error", "prefer-const": "error", strict: "error", "max-len": ["error", 120] },
  },
];
