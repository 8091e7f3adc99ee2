import { system, type Tenant } from "../support/system.ts";
import { expect, test } from "./fixtures.ts";
import { closeApplied, giveReason, newPhone } from "./merges.ts";
import type { Panel } from "./panel.ts";
import { newApplicant, Visitor } from "./visitor.ts";

/** People with different names who gave one phone. */
async function newHousehold(tenant: Tenant, givenNames: string[], phone = newPhone()) {
  const names: string[] = [];
  for (const givenName of givenNames) {
    const applicant = newApplicant(givenName);
    await new Visitor(tenant).submit({ ...applicant, phone });
    names.push(applicant.name);
  }
  return { names, phone };
}

function householdsOf({ page }: Panel) {
  return page.getByRole("group", { name: "Households" }).getByRole("button");
}

test("the ticked pairs of a household are rejected together, and no other", async ({ page, panel, tenant }) => {
  const { names, phone } = await newHousehold(tenant, ["Ana", "Bia", "Caio"]);
  const [ana = "", bia = ""] = names;
  await panel.open(tenant.admin, "/merges");
  await page.getByRole("link", { name: "Probably relatives" }).click();
  await householdsOf(panel).filter({ hasText: ana }).click();
  const household = page.getByRole("region", { name: "Selected household" });
  await expect(household.getByRole("checkbox", { checked: true })).toHaveCount(3);
  await expect(household).toContainText("Different names");
  await panel.expectAccessible();

  await newHousehold(tenant, ["Davi"], phone); // His three pairs are not on the screen.
  const spared = household.getByRole("checkbox", { name: `${ana} · ${bia}` });
  await spared.uncheck();
  await page.keyboard.press("r");
  await expect(page.getByLabel("Reason")).toBeFocused();
  await page.keyboard.type("One family\n");
  await expect(page.getByRole("dialog")).toContainText("2 pairs were rejected");
  await closeApplied(panel);
  await expect(household.getByRole("checkbox")).toHaveCount(4);
  await expect(spared).not.toBeChecked();

  await household
    .getByRole("listitem")
    .filter({ hasText: `${ana} · ${bia}` })
    .getByRole("button")
    .click();
  await panel.button("Approve").click();
  await giveReason(panel, "A nickname");
  await closeApplied(panel);
  await expect(household.getByRole("checkbox")).toHaveCount(2);

  await page.getByRole("link", { name: "Merged" }).click();
  await page.getByRole("group", { name: "Pairs" }).getByRole("button", { name: bia }).click();
  const columns = page.getByRole("region", { name: "Selected pair" }).getByRole("columnheader");
  await expect(columns).toContainText([ana, bia]);
});

test("J loads more households, and a rejection moves on to the next", async ({ page, panel }) => {
  const tenant = system().tenants[1]; // No other test reads its households.
  const created = [];
  for (let i = 0; i < 3; i++) created.push(await newHousehold(tenant, ["Ana", "Bia"]));
  const [oldest = "", middle = ""] = created.map(({ names }) => names[0]);
  await page.route("**/graphql", (route) =>
    route.continue({ postData: route.request().postData()?.replace("first: 20", "first: 1") }),
  );
  await panel.open(tenant.admin, "/merges?view=relatives");
  const household = page.getByRole("region", { name: "Selected household" });
  await expect(householdsOf(panel)).toHaveCount(1);

  await page.keyboard.press("j");
  await expect(household).toContainText(middle);
  await panel.button("Reject 1 pair").click();
  await giveReason(panel, "Sisters");
  await closeApplied(panel);
  await expect(household).toContainText(oldest);
});
