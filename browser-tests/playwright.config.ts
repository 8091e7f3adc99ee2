import { defineConfig, devices } from "@playwright/test";

import { findChromium } from "./support/chromium.ts";

// The edge takes headless Chromium's own user agent for a robot's.
const visitor = devices["Desktop Chrome"];

export default defineConfig({
  testMatch: "**/*.spec.ts",
  globalSetup: "./support/global-setup.ts",
  outputDir: "../test-results",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    ...visitor,
    locale: "en-US",
    screenshot: "only-on-failure", // Recording every trace slows the run; pass --trace on to get one.
    launchOptions: {
      executablePath: findChromium(),
      args: [
        // Playwright's override ends with the page, before the requests that the page sends as it leaves.
        `--user-agent=${visitor.userAgent}`,
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
