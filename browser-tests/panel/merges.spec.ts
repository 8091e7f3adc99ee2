import type { Route } from "@playwright/test";

import { system, type Tenant } from "../support/system.ts";
import { expect, test } from "./fixtures.ts";
import { closeApplied, giveReason, newPhone } from "./merges.ts";
import type { Panel } from "./panel.ts";
import { newApplicant, uniqueWord, Visitor } from "./visitor.ts";

/** Two people who gave one phone, which is never enough to join them, and whose names agree. */
async function newPair(tenant: Tenant, births: object[] = []) {
  const phone = newPhone();
  const a = newApplicant("Ana");
  const b = { ...newApplicant("Ana"), name: a.name.replace(" ", " Souza ") };
  const { personId } = await new Visitor(tenant).submit({ ...a, phone, ...births[0] });
  await new Visitor(tenant).submit({ ...b, phone, ...births[1] });
  return { a, b, personId };
}

function pairOf({ page }: Panel, name: string) {
  return page.getByRole("group", { name: "Pairs" }).getByRole("button", { name });
}

test("a pair is compared and rejected by keyboard, pending and then applied", async ({ page, panel, tenant }) => {
  const { a, b } = await newPair(tenant);
  await newPair(tenant);
  await panel.open(tenant.admin, "/merges");
  const review = page.getByRole("region", { name: "Selected pair" });

  await pairOf(panel, a.name).click();
  await page.keyboard.press("k");
  await expect(review).not.toContainText(a.name);
  await page.keyboard.press("j");
  await expect(review).toContainText(b.name);
  await expect(review).toContainText("Both gave the same phone");
  await expect(review).not.toContainText(a.email);
  await page.keyboard.press("c");
  await expect(review.getByRole("row", { name: "E-mail" })).toContainText(a.email);
  await expect(review.getByRole("row", { name: "Phone" })).toContainText("Same");
  await panel.expectAccessible();

  // Identity answers at once, so the question about the command is held back to see it pending.
  let answer: (() => void) | undefined;
  const held = new Promise<void>((resolve) => (answer = resolve));
  await page.route("**/graphql", async (route) => {
    if (route.request().postData()?.includes("query Command")) await held;
    await route.continue();
  });
  await page.keyboard.press("r");
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("Sisters\n");
  await expect(page.getByRole("dialog")).toContainText("Pending");
  answer?.();
  await closeApplied(panel);
  await expect(pairOf(panel, a.name)).toHaveCount(0);

  await page.getByRole("link", { name: "Rejected" }).click();
  await pairOf(panel, a.name).click();
  await expect(review).toContainText("Sisters");
  await expect(panel.button("Approve")).toHaveCount(0);
});

test("J loads more, and a decision keeps the pages that were loaded and moves on to the next pair", async ({
  page,
  panel,
}) => {
  const tenant = system().tenants[1]; // No other test reads its queue.
  await Promise.all(Array.from({ length: 4 }, () => newPair(tenant)));
  await page.route("**/graphql", (route) =>
    route.continue({ postData: route.request().postData()?.replace("first: 25", "first: 2") }),
  );
  await panel.open(tenant.admin, "/merges");
  const pairs = page.getByRole("group", { name: "Pairs" }).getByRole("button");
  await expect(pairs).toHaveCount(2);
  await pairs.nth(1).click();
  await page.keyboard.press("j");
  await expect(pairs).toHaveCount(4);
  await expect(pairs.nth(2)).toHaveAttribute("aria-current", "true");
  const next = (await pairs.nth(3).textContent()) ?? "";

  await panel.button("Reject").click();
  await giveReason(panel, "Sisters");
  await closeApplied(panel);

  await expect(pairs.and(page.locator("[aria-current=true]"))).toHaveText(next);
});

test("a decision whose answer is lost can be sent again, and a late one shows who decided", async ({
  page,
  panel,
  tenant,
}) => {
  const [lost, late] = [await newPair(tenant), await newPair(tenant)];
  await panel.open(tenant.admin, "/merges");
  const dialog = page.getByRole("dialog");
  async function interceptDecision(handle: (route: Route) => Promise<void>) {
    await page.route("**/graphql", async (route) => {
      if (!route.request().postData()?.includes("mutation Resolve")) return route.fallback();
      await handle(route);
    });
  }

  await interceptDecision(async (route) => {
    await route.fetch();
    await route.fulfill({ status: 503 });
  });
  await pairOf(panel, lost.a.name).click();
  await panel.button("Reject").click();
  await giveReason(panel, "Cousins");
  await expect(dialog).toContainText("Not confirmed");
  await page.unrouteAll();
  await panel.button("Keep apart").click();
  await closeApplied(panel);
  await expect(pairOf(panel, lost.a.name)).toHaveCount(0);

  await interceptDecision(async (route) => {
    const sent = route.request().postDataJSON() as { variables: object };
    await route.fetch({
      postData: { ...sent, variables: { ...sent.variables, key: "tab", reason: "From another tab" } },
    });
    await route.continue();
  });
  await pairOf(panel, late.a.name).click();
  await panel.button("Reject").click();
  await giveReason(panel, "Cousins");
  await expect(dialog).toContainText(/The two were kept apart.*From another tab/);
});

test("a vetoed pair merges once the wrong value is named, and can be unmerged", async ({ page, panel, tenant }) => {
  const { a, b, personId } = await newPair(tenant, [{ birth_date: "2006-03-14" }, { birth_date: "2005-07-20" }]);
  await panel.open(tenant.admin, "/merges");
  await pairOf(panel, a.name).click();
  await expect(page.getByRole("note")).toContainText("They differ in: Date of birth");

  await panel.button("Approve").click();
  await page.getByRole("dialog").getByRole("button", { name: "Compare contacts" }).click();
  await page.getByRole("radio", { name: "July 20, 2005" }).check();
  await panel.expectAccessible();
  await giveReason(panel, "She confirmed by phone");
  await closeApplied(panel);

  await panel.visit(`/leads/people/${personId}`);
  const history = page.getByRole("region", { name: "Merge history" });
  await expect(history).toContainText("She confirmed by phone");
  await expect(history).toContainText(b.name);
  await expect(await panel.reveal("Support")).toContainText("March 14, 2006");
  await panel.button("Close").click();
  await panel.button("Unmerge").click();
  await giveReason(panel, "It was her sister");
  await closeApplied(panel);
  await expect(history).toContainText(/Undone.*It was her sister/);
});

test("a manual merge says why it was refused, and a submission can be detached", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const [ana, bia] = [newApplicant("Ana"), newApplicant("Bia")];
  const { personId } = await visitor.submit({ ...ana, birth_date: "2006-03-14" });
  await visitor.submit({ ...ana, curso: "Medicina" });
  await new Visitor(tenant).submit({ ...bia, birth_date: "2005-07-20" });
  await panel.open(tenant.admin, `/leads/people/${personId}`);
  const submissions = page.getByRole("region", { name: "Submissions" }).getByRole("article");

  await submissions.filter({ hasText: "Medicina" }).getByRole("button", { name: "Detach" }).click();
  await giveReason(panel, "Her cousin used her address");
  await closeApplied(panel);
  await expect(async () => {
    await panel.catchUp(); // Tracking hears of it a moment after identity.
    await expect(submissions).toHaveCount(1, { timeout: 1000 });
  }).toPass();

  await panel.button("Merge with…").click();
  await page.getByLabel("E-mail, phone, CPF or name").fill(bia.email);
  await panel.button("Find").click();
  await page.getByRole("button", { name: bia.name }).click();
  await giveReason(panel, "She changed her name");
  await expect(page.getByRole("alert")).toContainText("different documents or birth dates");
  await panel.button("Compare contacts").click();
  await page.getByRole("checkbox", { name: "July 20, 2005" }).check();
  await panel.button("Merge").click();
  await closeApplied(panel);
  await expect(page.getByRole("region", { name: "Merge history" })).toContainText("She changed her name");
});

test("unsafe weights are refused, and safe ones make a new version", async ({ page, panel }) => {
  const tenant = system().tenants[1];
  await panel.open(tenant.viewer, "/merges");
  await expect(panel.heading("You do not have access to this area")).toBeVisible();

  await panel.open(tenant.admin, "/merges?view=weights");
  const phone = page.getByLabel("Phone, names agree");
  await phone.fill("0.95");
  await panel.expectAccessible();
  await panel.button("Save as a new version").click();
  await giveReason(panel, "Trust phones");
  await expect(page.getByRole("alert")).toContainText("phone_declared must stay below the threshold");
  await panel.button("Cancel").click();

  const word = uniqueWord();
  await phone.fill("0.85");
  await page.getByLabel("Placeholders").fill(`${word}@example.com`);
  await panel.button("Save as a new version").click();
  await giveReason(panel, `Front desk ${word}`);
  await closeApplied(panel);
  await expect(page.getByText(`Front desk ${word}`)).toBeVisible();
  await expect(page.getByLabel("Placeholders")).toHaveValue(`${word}@example.com`);

  await page.getByLabel("Earlier versions").selectOption("1");
  await expect(page.getByLabel("Placeholders")).toHaveValue("");
  await expect(panel.button("Save as a new version")).toHaveCount(0);
});
