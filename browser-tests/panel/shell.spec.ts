import { enrol, newOperator } from "./administration.ts";
import { expect, test } from "./fixtures.ts";
import { newPhone } from "./merges.ts";
import { newApplicant, Visitor } from "./visitor.ts";

test("Ctrl-K goes to a page, and searches for a person only when asked", async ({ page, panel, tenant, visitor }) => {
  const ana = { ...newApplicant("Ana"), phone: "41 8877-9911" };
  await visitor.submit(ana);
  await panel.open(tenant.admin, "/roles");
  const box = page.getByRole("dialog").getByRole("combobox");
  const chosen = page.getByRole("dialog").getByRole("option", { selected: true });

  await panel.button("Search or go to").press("Enter");
  await box.press("Escape");
  await expect(panel.button("Search or go to")).toBeFocused();

  await page.keyboard.press("Control+k");
  await box.fill("conn");
  await box.press("ArrowDown");
  await expect(chosen).toContainText("Deliveries");
  await panel.expectAccessible();
  await box.press("Enter");
  await expect(page).toHaveURL(/\/connectors\/deliveries$/);

  await page.keyboard.press("Control+k");
  await box.pressSequentially("98877-9911");
  await expect(chosen).toContainText("Search people for “98877-9911”");
  expect(panel.queries).not.toContain("FindPeople");
  await box.press("Enter");
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("add its area code");
  await panel.expectAccessible();

  await box.fill("41 98877-9911");
  await box.press("Enter");
  await expect(chosen).toContainText(ana.name);
  await box.press("Enter");
  await expect(panel.heading(ana.name)).toBeVisible();
  expect(panel.queries.filter((name) => name === "FindPeople")).toHaveLength(2);
});

test("Ctrl-K and the counts keep to the operator's permissions", async ({ page, panel, tenant }) => {
  await panel.open(tenant.viewer, "/leads");
  await panel.button("Search or go to").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("option")).toHaveText([/^Leads/, /^Browsers/]);

  await dialog.getByRole("combobox").fill("Users");
  await expect(dialog.getByRole("status")).toHaveText("No page has that name.");
  await panel.checkNow();
  expect(panel.checks.join()).not.toMatch(/mergeQueueSize|approvals|failedDeliveryCount/);
});

test("the menu counts the pairs that wait", async ({ page, panel, request, tenant }) => {
  const [reviewer, phone] = [newOperator(), newPhone()];
  await enrol(request, tenant.admin, reviewer, ["leads.merges.read"]);
  await page.route("**/graphql?background", async (route) => {
    const isCount = route.request().postData()?.includes("WaitingMerges");
    await (isCount ? route.fulfill({ json: { data: { mergeQueueSize: { samePerson: 10_000 } } } }) : route.continue());
  });
  await panel.open(reviewer, "/merges");
  const entry = page.getByRole("navigation", { name: "Main menu" }).getByRole("link");
  await expect(entry).toHaveText("Merges99+ pairs to review");
  await page.unrouteAll({ behavior: "wait" });

  await new Visitor(tenant).submit({ ...newApplicant("Ana"), phone });
  await new Visitor(tenant).submit({ phone });
  await panel.checkNow();
  await expect(entry).toHaveText(/^Merges\d+ pairs? to review$/);
});

test("a person's page offers new data, and reads the name again only when asked", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const ana = newApplicant("Ana");
  const { personId } = await visitor.submit(ana);
  await panel.open(tenant.admin, `/leads/people/${personId}`);
  await expect(panel.heading(ana.name)).toBeVisible();
  const offer = panel.button("Show new data");
  const journey = page.getByRole("region", { name: "Journey" });
  const reads = () => panel.queries.filter((name) => name === "Person").length;
  await panel.checkNow();
  await expect(offer).toBeHidden();

  await visitor.view("/bolsas");
  await panel.checkNow();
  await expect(offer).toBeVisible();
  await expect(journey).not.toContainText("/bolsas");
  expect(reads()).toBe(1);
  expect(panel.checks.join()).not.toContain("displayName");

  await offer.click();
  await expect(journey).toContainText("/bolsas");
  await expect(offer).toBeHidden();
  expect(reads()).toBe(2);
});
