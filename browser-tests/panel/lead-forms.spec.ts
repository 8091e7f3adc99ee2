import { createHmac } from "node:crypto";

import { system } from "../support/system.ts";
import { act, queryAs, unique } from "./administration.ts";
import { expect, test as base } from "./fixtures.ts";

const test = base.extend<{ name: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  tenant: ({}, use) => use(system().tenants[1]),
  // The name of a connector, which is deleted when the test ends.
  name: async ({ request, tenant }, use) => {
    const name = unique("Ad forms");
    await use(name);

    const { connectors } = await queryAs<{ connectors: { id: string; name: string; version: number }[] }>(
      request,
      tenant.admin,
      "{ connectors { id name version } }",
    );
    for (const { id, version } of connectors.filter((connector) => connector.name === name)) {
      const mutation = "mutation ($id: ID!, $version: Int!) { deleteConnector(id: $id, version: $version) { id } }";
      await queryAs(request, tenant.admin, mutation, { id, version });
    }
  },
});

test("Google's test shows in the install check, and its question is mapped to consent", async ({
  page,
  panel,
  tenant,
  name,
}) => {
  const dialog = page.getByRole("dialog");
  const question = "Podemos usar seus dados em anúncios?";
  await panel.open(tenant.admin, "/connectors");
  await panel.button("Add a connector").click();
  await dialog.getByRole("button", { name: "Google Ads Lead Forms" }).click();
  await dialog.getByLabel("Name", { exact: true }).fill(name);
  await dialog.getByLabel("Key", { exact: true }).fill("the-google-key");
  await dialog.getByRole("button", { name: "Save" }).click();
  const address = await dialog.getByRole("textbox", { name: "Webhook address" }).inputValue();
  await dialog.getByRole("button", { name: "Close" }).click();

  const body = JSON.stringify({
    lead_id: "test",
    google_key: "the-google-key",
    is_test: true,
    user_column_data: [
      { column_id: "FULL_NAME", column_name: "Full Name", string_value: "FirstName LastName" },
      { column_id: "PHONE_NUMBER", column_name: "User Phone", string_value: "+16505550123" },
      { column_id: "podemos", column_name: question, string_value: "Sim" },
    ],
  });
  const expectTestToShow = (outcome: string) =>
    expect(async () => {
      expect((await fetch(address, { method: "POST", body })).status).toBe(200);
      await expect(dialog.getByRole("row", { name: question })).toContainText(outcome, { timeout: 2000 });
    }).toPass();

  await act(panel, name, "Install check");
  await expectTestToShow("Not kept");
  await expect(dialog.getByRole("note")).toContainText("ad platforms are told nothing");
  await panel.expectAccessible();
  await dialog.getByRole("button", { name: "Close" }).click();

  await act(panel, name, "Edit");
  await dialog.getByLabel(question).selectOption("Consent to ads");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toBeHidden();

  await act(panel, name, "Install check");
  await expectTestToShow("Consent to ads");
  await expect(dialog.getByRole("note")).toBeHidden();
});

test("when Meta cannot be reached, its waiting lead and its backfill say so", async ({ page, panel, tenant, name }) => {
  const dialog = page.getByRole("dialog");
  await panel.open(tenant.admin, "/connectors");
  await panel.button("Add a connector").click();
  await dialog.getByRole("button", { name: "Meta Lead Ads" }).click();
  await dialog.getByLabel("Name", { exact: true }).fill(name);
  await dialog.getByLabel("Page ID").fill("153125381133");
  for (const label of ["Page access token", "App secret", "Verify token"]) {
    await dialog.getByLabel(label, { exact: true }).fill("a-made-up-secret");
  }
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByRole("status")).toContainText("could not be reached");
  const address = await dialog.getByRole("textbox", { name: "Webhook address" }).inputValue();
  await dialog.getByRole("button", { name: "Close" }).click();

  const value = { leadgen_id: "1200000000000000", page_id: "153125381133" };
  const body = JSON.stringify({ object: "page", entry: [{ changes: [{ field: "leadgen", value }] }] });
  const headers = {
    "X-Hub-Signature-256": `sha256=${createHmac("sha256", "a-made-up-secret").update(body).digest("hex")}`,
  };
  expect((await fetch(address, { method: "POST", headers, body })).status).toBe(200);

  await act(panel, name, "Fetch old leads");
  await dialog.getByLabel("Days back").fill("30");
  await dialog.getByRole("button", { name: "Fetch" }).click();
  await expect(dialog.getByRole("status")).toContainText("could not be reached. Cortex goes on trying.");
  await panel.expectAccessible();
  await dialog.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("row", { name })).toContainText("1 lead is waiting to be fetched");
});
