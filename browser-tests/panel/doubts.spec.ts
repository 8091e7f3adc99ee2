import { readFile } from "node:fs/promises";

import { querySignedIn } from "../support/graph.ts";
import { expect, test } from "./fixtures.ts";
import { newApplicant, uniqueWord, Visitor } from "./visitor.ts";

test("a form with no name waits in the queue once its e-mail has two holders", async ({ page, panel, tenant }) => {
  const [ana, bruno] = [newApplicant("Ana"), newApplicant("Bruno")];
  await new Visitor(tenant).submit(ana);
  await new Visitor(tenant).submit({ email: ana.email, curso: "Medicina" });
  const { personId } = await new Visitor(tenant).submit({ ...bruno, email: ana.email });

  await panel.open(tenant.admin, "/merges");
  const pairs = page.getByRole("group", { name: "Pairs" }).getByRole("button");
  await expect(pairs.filter({ hasText: ana.name }).filter({ hasNotText: bruno.name })).toHaveCount(1);
  await pairs.filter({ hasText: bruno.name }).filter({ hasNotText: ana.name }).click();
  await expect(page.getByRole("region", { name: "Selected pair" })).toContainText("One of the two gave no name");
  await panel.expectAccessible();
  await panel.button("Approve").click();
  await page.getByLabel("Reason").fill("He says that he sent it");
  await panel.button("Merge").click();
  await expect(page.getByRole("dialog")).toContainText("They are now one person");

  await panel.visit(`/leads/people/${personId}`);
  await expect(page.getByRole("region", { name: "Merge history" })).toContainText("He says that he sent it");
});

test("an erasure is refused after a merge, and the new preview shows it", async ({ page, panel, tenant }) => {
  const sonia = await new Visitor(tenant).submit(newApplicant("Sonia"));
  const vera = await new Visitor(tenant).submit(newApplicant("Vera"));
  const dialog = page.getByRole("dialog");
  const attributes = page.getByRole("row", { name: "Names, contacts and documents" }).getByRole("cell");
  async function confirm() {
    await dialog.getByLabel("Reason").fill("She asked");
    await dialog.getByLabel("cannot be undone").check();
    await panel.button("Erase for good").click();
  }

  await panel.open(tenant.admin, `/privacy/people/${sonia.personId}`);
  await expect(attributes).toHaveText("2");
  await panel.button("Erase this person").click();
  await querySignedIn(page.request, 'mutation ($a: ID!, $b: ID!) { mergePeople(a: $a, b: $b, reason: "x") { id } }', {
    a: sonia.personId,
    b: vera.personId,
  });
  await expect(async () => {
    const query = "query ($id: ID!) { person(id: $id) { id } }";
    expect(await querySignedIn(page.request, query, { id: vera.personId })).toEqual({ person: { id: sonia.personId } });
  }).toPass();
  await confirm();

  await expect(dialog).toContainText("Nothing was erased");
  await expect(panel.button("Erase for good")).toBeDisabled();
  await panel.button("Reload").click();
  await expect(page.getByRole("note")).toContainText("Other people merged into this one: 1.");
  await expect(attributes).toHaveText("4");
  await panel.expectAccessible();

  await panel.button("Erase this person").click();
  await confirm();
  await expect(panel.heading("Erasure receipt")).toBeVisible();
});

test("an export for advertising says how many people it left out", async ({ page, panel, tenant }) => {
  const curso = uniqueWord();
  const [granting, refusing] = [newApplicant("Gil"), newApplicant("Dora")];
  const visitor = new Visitor(tenant);
  visitor.consent.ads = "granted";
  await visitor.submit({ ...granting, curso });
  await new Visitor(tenant).submit({ ...refusing, curso });

  await panel.open(tenant.admin, `/leads?field=curso&value=${curso}`);
  await panel.button("Export CSV").click();
  await page.getByLabel("Purpose").selectOption("Advertising");
  await expect(page.getByRole("dialog")).toContainText("only the people who have granted consent to ads");
  await page.getByLabel("Reason").fill("An audience");
  const [file] = await Promise.all([page.waitForEvent("download"), panel.button("Export").click()]);

  const csv = await readFile(await file.path(), "utf8");
  expect(csv).toContain(granting.name);
  expect(csv).not.toContain(refusing.name);
  await expect(page.getByRole("dialog")).toContainText("People in it: 1.");
  await expect(page.getByRole("dialog")).toContainText("Left out, for want of consent to ads: 1.");
});
