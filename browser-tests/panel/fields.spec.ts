import { expect, test } from "./fixtures.ts";
import { createSite, sendForm } from "./sites.ts";
import { uniqueWord } from "./visitor.ts";

test("refused fields show by their label, and a checkbox that is mapped to consent counts as an answer", async ({
  page,
  panel,
  tenant,
}) => {
  await panel.open(tenant.admin, "/properties");
  await panel.listLoaded();
  const site = await createSite(panel);
  const word = uniqueWord();
  const [offers, address] = [`Aceito receber ofertas ${word}`, `Endereço ${word}`];
  const fields = { email: `${word}@example.com`, [offers]: "on", [address]: "Rua das Flores" };
  await sendForm(site, fields, 422);

  await panel.visit("/catalogs");
  const row = (label: string) => page.getByRole("row").filter({ hasText: label });
  await expect(row(address)).toContainText("Personal or secret");
  await expect(row(address).getByRole("button", { name: "Catalogue" })).toHaveCount(0);
  await panel.expectAccessible();
  for (const [label, target] of [
    [address, "Ignore"],
    [offers, "Consent to ads"],
  ] as const) {
    await row(label).getByRole("button", { name: "Map to…" }).click();
    await page.getByRole("menuitem", { name: target, exact: true }).click();
    await expect(row(label)).toHaveCount(0);
  }
  await sendForm(site, fields, 200);

  await panel.visit(`/properties/${site.id}`);
  const check = page.getByRole("region", { name: "Install check" });
  await expect(check).toContainText(/Recent forms with an answer: [1-9]\d* of \d+ \(\d+%\)\. Agreed to ads: [1-9]/);
  await expect(check).not.toContainText(word);
  await panel.expectAccessible();
});
