import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import type { Page } from "@playwright/test";

declare const axe: typeof import("axe-core");

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/**
 * Runs axe's default rules on the page, which must have no frames. Its Playwright
 * adapter would load axe twice and open a second tab for every check.
 */
export async function seriousFindings(page: Page): Promise<object[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axeSource);
  await page.waitForFunction(() => document.getAnimations().length === 0); // Contrast is off in mid-fade.
  return page.evaluate(async () => {
    // Describing every element that passed is much of the work.
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => ({ id, html, failureSummary })));
  });
}
