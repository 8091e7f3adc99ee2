// `make screenshots` runs this file, which writes the README's images. Everybody in them is invented.

import { writeFile } from "node:fs/promises";
import path from "node:path";

import type { Page } from "@playwright/test";

import { expect, test } from "../panel/fixtures.ts";
import { query, querySignedIn } from "../support/graph.ts";
import type { Tenant } from "../support/system.ts";

const folder = path.join(import.meta.dirname, "../../docs/images");
const maxBytes = 300_000;

// The funnel comes last, which gives the daily totals time to catch up with the sample.
test("a person's journey", async ({ page, panel, tenant }) => {
  await panel.open(tenant.admin, `/leads/people/${await studentWithLongestJourney(tenant)}`);
  await expect(page.getByText("Sent a form").first()).toBeVisible();
  await save(page, "person.png");
});

test("the merge queue", async ({ page, panel, tenant }) => {
  await panel.open(tenant.admin, "/merges");
  await panel.button("Compare contacts").click();
  await expect(page.getByRole("row", { name: "E-mail" })).toContainText("@");
  await save(page, "merges.png");
});

test("the funnel", async ({ page, panel, tenant }) => {
  await page.setViewportSize({ width: 1688, height: 1187 }); // The others' shape, with room for the charts.
  await panel.open(tenant.admin, "/reports?by=campaign");
  await expect.poll(() => lostLastYear(page), { timeout: 120_000 }).toBeGreaterThan(0);
  await page.reload();
  await panel.listLoaded();
  await page.keyboard.press("End");
  await expect(page.getByRole("application")).toHaveCount(2);
  await expect(page.getByRole("figure").last()).toBeInViewport({ ratio: 1 });
  await save(page, "reports.png");
});

/** The sample's last cards are those of last year's leads. */
async function lostLastYear(page: Page): Promise<number> {
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);
  const { funnel } = await querySignedIn<{ funnel: { total: { lost: number } } }>(
    page.request,
    "query ($from: Date!, $to: Date!) { funnel(from: $from, to: $to) { total { lost } } }",
    { from: daysAgo(400), to: daysAgo(300) },
  );
  return funnel.total.lost;
}

interface Applicant {
  id: string;
  status: string;
  events: { nodes: unknown[] };
}

async function studentWithLongestJourney(tenant: Tenant): Promise<string> {
  const { applicants } = await query<{ applicants: { nodes: Applicant[] } }>(
    tenant,
    "{ applicants(first: 100) { nodes { id status events(first: 50) { nodes { type } } } } }",
  );
  const students = applicants.nodes.filter(({ status }) => status === "ENROLLED");
  const [longest] = students.toSorted((a, b) => b.events.nodes.length - a.events.nodes.length);
  if (!longest) throw new Error("The sample data has no students.");
  return longest.id;
}

async function save(page: Page, name: string) {
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
  await page.mouse.move(0, 0); // Nothing should be shown as hovered.
  const image = await page.screenshot({ animations: "disabled" });
  expect(image.length, `the size of ${name}`).toBeLessThan(maxBytes);
  await writeFile(path.join(folder, name), image);
}
