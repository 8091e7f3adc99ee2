import { readFileSync } from "node:fs";

import { enrol, newOperator } from "./administration.ts";
import { expect, test } from "./fixtures.ts";
import { newApplicant, uniqueWord } from "./visitor.ts";

test.beforeEach(async ({ panel, tenant, request }) => {
  const operator = newOperator();
  await enrol(request, tenant.admin, operator, ["connectors.imports.run"]);
  await panel.open(operator, "/connectors");
});

test("the preview has a choice of encoding and of the order of dates, and remembers a mapping", async ({
  page,
  panel,
}) => {
  const aceite = `Aceite ${uniqueWord()}`;
  const csv = `Nome;E-mail;Data;${aceite}\nJo\x8bo Prado;${newApplicant("Joao").email};03/12/2024;Sim\n`;
  const file = { name: "leads.csv", mimeType: "text/csv", buffer: Buffer.from(csv, "latin1") };
  await page.locator("input[type=file]").setInputFiles(file);

  await expect(page.getByRole("row", { name: "Choose another encoding" })).toContainText("Row skipped");
  await expect(page.getByRole("note")).toContainText("03/12/2024 is read as December 3, 2024");
  await panel.expectAccessible();

  await page.getByLabel("Encoding").selectOption("Mac (Roman)");
  await page.getByLabel("Order of dates").selectOption("Month first (12/31)");
  await page.getByLabel(aceite).selectOption("Consent to ads");
  await expect(page.getByRole("row", { name: "João Prado" })).toContainText("No answerGrantedMar 12, 2024");
  await panel.button("Import 1 row").click();
  await panel.button("Close").click();

  await page.locator("input[type=file]").setInputFiles(file);
  await expect(page.getByText("mapped as in the last import")).toBeVisible();
  await expect(page.getByLabel(aceite)).toHaveValue("consent:ads");
});

test("each sheet of leads is offered, before the import and after it", async ({ page, panel }) => {
  const buffer = readFileSync(new URL("two-sheets.xlsx", import.meta.url));
  await page.locator("input[type=file]").setInputFiles({ name: "turnos.xlsx", mimeType: "application/zip", buffer });
  await expect(page.getByRole("note")).toContainText("Other sheets have leads too: Noite");
  await page.getByLabel("Sheet", { exact: true }).selectOption("Noite");
  await expect(page.getByRole("row", { name: "Norberto Noturno" })).toBeVisible();
  await panel.button("Import 1 row").click();

  await expect(page.getByText("The workbook has more sheets of leads")).toBeVisible();
  await panel.button("Preview sheet “Manhã”").click();
  await expect(page.getByRole("row", { name: "Matilde Matutina" })).toBeVisible();
  await panel.button("Import 1 row").click();
  await expect(page.getByText("Every row has been read")).toBeVisible();
});
