import { execFileSync } from "node:child_process";
import path from "node:path";

import { defineConfig } from "@playwright/test";

import { common } from "./support/config.ts";

const firefox = execFileSync(path.join(import.meta.dirname, "../scripts/firefox-path"), { encoding: "utf8" }).trim();

export default defineConfig({
  ...common,
  testDir: "sdk",
  use: {
    browserName: "firefox",
    channel: "moz-firefox", // An unpatched Firefox, driven through WebDriver BiDi.
    launchOptions: {
      executablePath: firefox,
      // No name resolves but the tests' own, so Firefox's background services reach nothing.
      firefoxUserPrefs: { "network.dns.disabled": true, "network.dns.localDomains": "vestibular.test" },
    },
  },
});
