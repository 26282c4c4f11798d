// The rules for all of the project's JavaScript and TypeScript. Run ESLint from the top folder.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["bindings/js/src/api.ts"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["bindings/vscode/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["bindings/js/src/*.ts", "demo/playground/src/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // The module's exports, and the functions of `Skulk`, have no `this`.
    rules: { "@typescript-eslint/unbound-method": "off" },
  },
);
