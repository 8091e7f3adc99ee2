import { readFileSync } from "node:fs";

import { expect, test } from "./fixtures.ts";
import { newApplicant } from "./visitor.ts";

test("a spreadsheet of enrolments is previewed, and its doubtful rows are listed and downloaded", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const [ana, bruno, davi] = [newApplicant("Ana"), newApplicant("Bruno"), newApplicant("Davi")];
  await visitor.submit(ana);
  const { personId } = await visitor.submit(bruno);
  const csv = [
    "Aluno;E-mail;Curso;Data da matrícula;Valor;Situação",
    `${ana.name};${ana.email};Direito;23/02/2025;R$ 1.499,90;Matriculado`,
    `Carla Reis;${bruno.email};Letras;23/02/2025;900;Matriculado`,
    `${davi.name};${davi.email};Letras;23/02/2025;900;Matriculado`,
    `${davi.name};${davi.email};Direito;23/02/2025;900;Trancado`,
  ].join("\r\n");
  await panel.open(tenant.admin, "/connectors/enrolments");

  const file = { name: "alunos.csv", mimeType: "text/csv", buffer: Buffer.from(csv, "latin1") };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(page.getByLabel("Situação")).toHaveValue("enrolment:status");
  await expect(page.getByRole("row", { name: ana.name })).toContainText("February 23, 2025DireitoR$1,499.90");
  await panel.button("Import 3 rows").click();

  await expect(page.getByText("Enrolled: 1")).toBeVisible();
  const listed = page.getByRole("region", { name: "Rows that changed nothing" }).getByRole("row");
  await expect(listed).toContainText(["Row", "3Doubtful", "4Nobody found", "5Skipped"]);
  await expect(listed.getByRole("link", { name: bruno.name })).toHaveAttribute("href", `/leads/people/${personId}`);
  await panel.expectAccessible();

  const [download] = await Promise.all([page.waitForEvent("download"), panel.button("Download the list").click()]);
  const saved = readFileSync(await download.path(), "utf8").split("\r\n");
  expect(saved[1]).toMatch(new RegExp(`^"3";"Doubtful";"Somebody has this contact.*/leads/people/${personId}"$`));
  expect(saved[3]).toBe('"5";"Skipped";"The status says neither enrolled nor cancelled.";""');

  await panel.button("Close").click();
  await panel.button("Result").first().click();
  await expect(page.getByRole("dialog")).toContainText("Doubtful: 1");
});
