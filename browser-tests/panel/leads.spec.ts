import { system } from "../support/system.ts";
import { expect, test } from "./fixtures.ts";
import { identified, newApplicant, newCpf, Visitor } from "./visitor.ts";

test("a form sent from the demo page shows by name to admin and masked to viewer", async ({
  browser,
  page,
  panel,
  tenant,
}) => {
  const ana = newApplicant("Ana");
  const landing = await browser.newPage();
  await landing.goto(tenant.demo_page, { waitUntil: "load" });
  await landing.locator("[name=name]").fill(ana.name);
  await landing.locator("[name=email]").fill(ana.email);
  await landing.locator("[name=phone]").fill("(41) 98888-0000");
  await landing.locator("[name=cpf]").fill(newCpf());
  const [course = ""] = await landing.locator("[name=curso]").selectOption({ index: 1 });
  const sent = landing.waitForResponse((response) => response.url().endsWith("/forms"));
  await landing.locator("[type=submit]").click();
  await expect(landing.getByRole("status")).toHaveText(/\S/);
  const { submission_id } = (await (await sent).json()) as { submission_id: string };
  await landing.close();
  const { personId } = await identified(tenant, submission_id);

  await panel.visit("/");
  await panel.fillSignIn(tenant.admin);
  await expect(page.getByRole("banner")).toContainText(tenant.name);
  await page.getByRole("link", { name: "Leads", exact: true }).click();
  await expect(panel.heading("Leads")).toBeVisible();
  const row = await panel.findRow(personId);
  await expect(row).toContainText(ana.name);
  await expect(row).toContainText(course);

  await panel.open(tenant.viewer, "/");
  const maskedRow = await panel.findRow(personId);
  await expect(maskedRow.getByRole("link")).toHaveText("*****");
  await expect(page.getByText("you do not have the permission to reveal contacts")).toBeVisible();
  await maskedRow.click();
  await expect(panel.heading("*****")).toBeVisible();
  await expect(panel.button("Reveal contacts")).toHaveCount(0);
  expect(await page.content()).not.toContain(ana.name);
});

test("a page of the list is one query, repeated only when the operator asks", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  await visitor.submit(newApplicant("Ana"));
  await panel.open(tenant.admin, "/leads");
  await panel.listLoaded();

  await page.getByRole("table").getByRole("link").first().hover();
  await page.evaluate(() => {
    window.dispatchEvent(new Event("focus"));
    window.dispatchEvent(new Event("online"));
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
  await page.getByRole("link", { name: "Browsers" }).click();
  await expect(page.getByRole("table", { name: "Browsers" })).toBeVisible();
  const pagesRead = () => panel.queries.filter((name) => name === "People" || name === "Browsers");
  expect(pagesRead()).toEqual(["People", "Browsers"]);

  await visitor.submit(newApplicant("Bia"));
  await panel.checkNow();
  await expect(panel.button("Show new data")).toBeVisible();
  expect(pagesRead()).toEqual(["People", "Browsers"]);
  await panel.button("Show new data").click();
  await expect.poll(pagesRead).toEqual(["People", "Browsers", "Browsers"]);
});

test("paging reaches everybody once, and the way back keeps its place", async ({ page, panel, tenant }) => {
  const people = await Promise.all(Array.from({ length: 26 }, () => new Visitor(tenant).submit(newApplicant("Caio"))));
  const links = page.getByRole("table").getByRole("link");
  const listed = () => links.evaluateAll((all) => all.map((link) => link.getAttribute("href")?.split("/").at(-1)));

  await panel.open(tenant.viewer, "/leads");
  await panel.listLoaded();
  const seen = await listed();
  while (people.some(({ personId }) => !seen.includes(personId))) {
    await panel.turnPage("Next");
    seen.push(...(await listed()));
  }
  expect(new Set(seen).size).toBe(seen.length);

  const address = page.url();
  await links.first().click();
  await expect(panel.heading("Journey")).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL(address);
  await panel.turnPage("Previous");
  await expect(links).toHaveCount(25);
});

test("another tenant's admin finds neither the person nor the browser", async ({ page, panel, visitor }) => {
  const { personId, leadId } = await visitor.submit(newApplicant("Ana"));
  const other = system().tenants[1];

  await panel.open(other.admin, "/leads");
  await expect(page.getByRole("banner")).toContainText(other.name);
  await expect(await panel.findRow(personId)).toHaveCount(0);
  await expect(page.getByText("This could not be loaded")).toHaveCount(0);
  await panel.visit("/leads/browsers");
  await expect(await panel.findRow(leadId)).toHaveCount(0);

  for (const path of [`/leads/people/${personId}`, `/leads/browsers/${leadId}`]) {
    await panel.visit(path);
    await expect(panel.heading("Nothing here")).toBeVisible();
  }
});

test("markup in a name or a field shows as text", async ({ page, panel, tenant, visitor }) => {
  const name = "<img src=x onerror=alert(1)>";
  const { personId } = await visitor.submit({ ...newApplicant("Ana"), name, curso: "<b>Direito</b>" });

  await panel.open(tenant.admin, "/leads");
  const row = await panel.findRow(personId);
  await expect(row.getByRole("link")).toHaveText(name);
  await expect(row).toContainText("<b>Direito</b>");
  await row.click();
  await expect(panel.heading(name)).toBeVisible();
  await expect(await panel.reveal("Support")).toContainText(name);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});
