import { randomInt } from "node:crypto";

import { expect } from "./fixtures.ts";
import type { Panel } from "./panel.ts";

export function newPhone(): string {
  return `(41) 991${randomInt(100_000, 1_000_000)}`;
}

export async function giveReason({ page }: Panel, reason: string) {
  await page.getByLabel("Reason").fill(reason);
  await page.getByLabel("Reason").press("Enter");
}

export async function closeApplied(panel: Panel) {
  await expect(panel.page.getByRole("dialog")).toContainText("Applied");
  await expect(panel.button("Close")).toBeFocused();
  await panel.page.keyboard.press("Enter");
}
