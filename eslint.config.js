import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import tseslint from "typescript-eslint";

import noImportCycle from "./scripts/no-import-cycle.js";

export default defineConfig(
  globalIgnores(["**/dist/", ".cortex/", "test-results/", "playwright-report/", "web-admin/src/graph/schema.d.ts"]),
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx,mts}"],
    extends: [tseslint.configs.strictTypeChecked, tseslint.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ["{sdk,web-admin}/src/**/*.{ts,tsx}"],
    plugins: { cortex: { rules: { "no-import-cycle": noImportCycle } } },
    rules: { "cortex/no-import-cycle": "error" },
  },
  {
    files: ["web-admin/**/*.{ts,tsx}"],
    extends: [reactHooks.configs.flat.recommended],
  },
);
