import path from "node:path";

import { defineConfig } from "@playwright/test";

import chromium from "./playwright.config.ts";

export default defineConfig({
  ...chromium,
  testMatch: "screenshots/readme.ts",
  globalSetup: path.join(import.meta.dirname, "screenshots/setup.ts"),
  workers: 1,
  use: { ...chromium.use, viewport: { width: 1280, height: 900 }, colorScheme: "light" },
});
