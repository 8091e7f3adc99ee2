import { system } from "../support/system.ts";
import { act, unique } from "./administration.ts";
import { expect, test } from "./fixtures.ts";

test("Google Ads takes a pasted file of credentials, and its account is checked at once", async ({ page, panel }) => {
  const dialog = page.getByRole("dialog");
  const name = unique("Google Ads");
  const file = { type: "authorized_user", client_id: "made-up", client_secret: "made-up", refresh_token: "made-up" };

  // An ad platform reads people of its tenant, and no test reads this one's access log.
  await panel.open(system().tenants[1].admin, "/connectors");
  await panel.button("Add a connector").click();
  await dialog.getByRole("button", { name: /^Google Ads Lead, purchase/ }).click();
  await dialog.getByLabel("Name", { exact: true }).fill(name);
  await dialog.getByLabel("Customer ID").fill("123-456-7890");
  await dialog.getByLabel("Conversion action for enrolments").fill("7000000002");
  await dialog.getByLabel("Credentials").fill("only-a-client-secret");
  await panel.button("Save").click();
  await expect(dialog.getByRole("alert")).toContainText("the whole JSON file");
  await panel.expectAccessible();

  await dialog.getByLabel("Credentials").fill(JSON.stringify(file, null, 2));
  await panel.button("Save").click();
  // These tests give Google's API an address at which nothing listens.
  await expect(dialog.getByRole("status")).toContainText("The destination could not be reached");
  await panel.button("Close").click();

  await act(panel, name, "Delete");
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText(name)).toHaveCount(0);
});
