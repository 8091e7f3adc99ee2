import { execFileSync } from "node:child_process";
import path from "node:path";

import { defineConfig, devices } from "@playwright/test";

import { common } from "./support/config.ts";

const chromium = execFileSync(path.join(import.meta.dirname, "../scripts/chromium-path"), { encoding: "utf8" }).trim();

// The edge takes headless Chromium's own user agent for a robot's.
const visitor = devices["Desktop Chrome"];

export default defineConfig({
  ...common,
  use: {
    ...visitor,
    reducedMotion: "reduce", // Without a GPU, every frame of a transition is drawn on the CPU.
    locale: "en-US",
    screenshot: "only-on-failure", // Recording every trace slows the run; pass --trace on to get one.
    launchOptions: {
      executablePath: chromium,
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
