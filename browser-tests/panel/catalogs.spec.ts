import { expect, test } from "./fixtures.ts";
import { createSite, sendForm } from "./sites.ts";
import { uniqueWord } from "./visitor.ts";

test("a refused field is catalogued or mapped from the queue, and the edge then takes it", async ({
  page,
  panel,
  tenant,
}) => {
  await panel.open(tenant.admin, "/catalogs");
  const site = await createSite(panel);
  const [shift, terms] = [`turno_${uniqueWord()}`, `aceite_${uniqueWord()}`];
  const fields = { email: `${uniqueWord()}@example.com`, [shift]: "Noturno", [terms]: "Li" };
  const row = (key: string) => page.getByRole("row").filter({ hasText: key });
  await sendForm(site, fields, 422);
  await expect(async () => {
    await panel.checkNow();
    await expect(row(shift)).toContainText(site.name, { timeout: 500 });
  }).toPass();
  await panel.expectAccessible();

  await row(shift).getByRole("button", { name: "Catalogue" }).click();
  await expect(row(shift)).toHaveCount(0);
  await row(terms).getByRole("button", { name: "Map to…" }).click();
  await page.getByRole("menuitem", { name: "Ignore" }).click();
  await expect(row(terms)).toHaveCount(0);
  await sendForm(site, fields, 200);

  await page.getByRole("tab", { name: "Business keys" }).click();
  await expect(row(shift)).toContainText("Yours");
  await panel.button("Add a business key").click();
  await page.getByRole("textbox", { name: "Key" }).fill("CPF do aluno");
  await panel.button("Add").click();
  await expect(page.getByRole("alert")).toContainText("names personal or secret data");
  await panel.button("Cancel").click();

  const type = `tour_${uniqueWord()}`;
  await page.getByRole("tab", { name: "Event types" }).click();
  await expect(row("page_view")).toContainText("Built in");
  await panel.button("Add an event type").click();
  await page.getByRole("textbox", { name: "Key" }).fill(type);
  await page.getByRole("textbox", { name: "Label" }).fill("Campus tour");
  await panel.button("Add").click();
  await expect(row(type)).toContainText("Campus tour");
  await panel.expectAccessible();
  await row(type).getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(row(type)).toHaveCount(0);
});
