import { moveCard } from "./crm.ts";
import { expect, test } from "./fixtures.ts";
import { newApplicant, newCpf, uniqueWord, Visitor } from "./visitor.ts";

test("search finds a person by e-mail, phone, CPF or name, and the term is in no address", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const ana = { ...newApplicant("Ana"), cpf: newCpf(), phone: "(41) 98123-7465" };
  await visitor.submit(ana);
  const addresses: string[] = [];
  page.on("request", (request) => addresses.push(request.url()));
  await panel.open(tenant.admin, "/leads");
  await panel.button("Search").click();
  const term = page.getByLabel("E-mail, phone, CPF or name");
  const found = page.getByRole("dialog").getByRole("button", { name: ana.name });

  async function find(text: string) {
    await term.fill(text);
    await panel.button("Find").click();
  }
  for (const text of [ana.email.toUpperCase(), "+55 41 981237465", ana.cpf, ana.name]) {
    await find(uniqueWord());
    await expect(page.getByText("Nobody matches.")).toBeVisible();
    await find(text);
    await expect(found).toBeVisible();
  }
  await panel.expectAccessible();
  expect([...addresses, page.url()].join().toLowerCase()).not.toContain(ana.email.split("@")[0]);

  await found.click();
  await expect(page.getByRole("region", { name: "Summary" })).toContainText(
    /CRM stage.*Analytics: granted.*Ads: denied/,
  );
});

test("a person's page has their CRM stage and their own consent, and the list filters by the stage", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const [ana, stage] = [newApplicant("Ana"), `Interview ${uniqueWord()}`];
  const sent = await visitor.submit(ana);
  await moveCard(tenant, sent, stage);
  visitor.consent = { analytics: "absent", ads: "absent", source: "banner" }; // Silence does not withdraw consent.
  await visitor.submit({ ...ana, curso: "Medicina" });
  await new Visitor(tenant).submit(newApplicant("Bia"));
  const summary = page.getByRole("region", { name: "Summary" });

  await panel.open(tenant.admin, `/leads/people/${sent.personId}`);
  await expect(async () => {
    await panel.catchUp();
    await expect(summary).toContainText(stage, { timeout: 1000 });
  }).toPass();
  await expect(summary).toContainText("Analytics: granted");

  await panel.open(tenant.viewer, "/leads");
  await panel.filterBy("CRM stage", stage);
  const rows = page.getByRole("table").getByRole("link");
  await expect(rows).toHaveCount(1);
  await rows.click();
  await expect(summary).toContainText(new RegExp(`${stage}.*Consent on the last form`));
  await expect(summary).not.toContainText("granted");
});

test("filters stay in the address through paging, a person's page and the other tab", async ({
  page,
  panel,
  tenant,
}) => {
  const campaign = uniqueWord();
  await Promise.all(
    Array.from({ length: 26 }, () => new Visitor(tenant).submit(newApplicant("Caio"), `/?utm_campaign=${campaign}`)),
  );
  const rows = page.getByRole("table").getByRole("link");
  await panel.open(tenant.viewer, "/leads");
  await panel.filterBy("Campaign", campaign);
  await expect(async () => {
    await page.reload();
    await expect(page.getByText("26 people")).toBeVisible({ timeout: 2000 });
  }).toPass();
  await expect(page.getByRole("row").filter({ hasText: campaign })).toHaveCount(25);
  await panel.listLoaded();

  // J turns the page after the last row, and K turns it back.
  await page.getByRole("button", { name: "Preview this person" }).last().click();
  for (const [key, count] of [
    ["j", 1],
    ["k", 25],
    ["j", 1],
  ] as const) {
    await page.keyboard.press(key);
    await expect(rows).toHaveCount(count);
    await expect(rows.last()).toBeFocused();
  }
  const secondPage = page.url();
  await page.keyboard.press("Enter");
  await expect(panel.heading("Journey")).toBeVisible();
  await page.reload();
  await page.getByRole("main").getByRole("link", { name: "Leads" }).click();
  await expect(page).toHaveURL(secondPage);
  await expect(panel.button("Previous")).toBeEnabled();
  await expect(rows).toHaveCount(1);
  await page.getByRole("link", { name: "Browsers" }).click();
  await expect(page).toHaveURL(new RegExp(`/leads/browsers\\?campaign=${campaign}$`));
  await expect(rows).toHaveCount(25);

  await panel.addFilter("Period");
  await page.getByLabel("To", { exact: true }).fill("2020-01-01");
  await panel.button("Done").click();
  await expect(panel.heading("Nothing passes these filters")).toBeVisible();
  await panel.expectAccessible();
  await panel.button("Clear").click();
  await expect(page).toHaveURL(/\/leads\/browsers$/);
});
