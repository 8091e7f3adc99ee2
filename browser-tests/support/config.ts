import path from "node:path";

import type { PlaywrightTestConfig } from "@playwright/test";

/** What the runs in Chromium and in Firefox share. */
export const common = {
  testMatch: "**/*.spec.ts",
  globalSetup: path.join(import.meta.dirname, "global-setup.ts"),
  outputDir: path.join(import.meta.dirname, "../../test-results"),
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
} satisfies PlaywrightTestConfig;
