import { system } from "../support/system.ts";
import { expect, test } from "./fixtures.ts";
import { Panel } from "./panel.ts";
import { newApplicant } from "./visitor.ts";

test("a wrong password is refused, and the right one returns to the page asked for", async ({ page, panel }) => {
  // No other test signs in as this operator, so the failure counts against nobody else's throttle.
  const { viewer } = system().tenants[1];
  await panel.visit("/leads/browsers");

  await panel.fillSignIn({ ...viewer, password: "not the password" });
  await expect(page.getByRole("alert")).toHaveText("The e-mail or the password is wrong.");

  await panel.fillSignIn(viewer);
  await expect(page).toHaveURL(`${system().gateway}/leads/browsers`);
  await expect(panel.heading("Leads")).toBeVisible();
});

test("a session that ends leads to sign-in, and then back", async ({ context, page, panel, tenant, visitor }) => {
  const ana = newApplicant("Ana");
  const { personId } = await visitor.submit(ana);
  await panel.open(tenant.admin, `/leads/people/${personId}`);
  await expect(panel.heading(ana.name)).toBeVisible();

  await context.clearCookies();
  await panel.checkNow(); // What the panel asks by itself never takes the page away.
  await expect(panel.heading(ana.name)).toBeVisible();
  await panel.reveal("Support");
  await panel.fillSignIn(tenant.viewer);

  await expect(panel.heading("*****")).toBeVisible();
  await expect(page).toHaveURL(new RegExp(`/leads/people/${personId}$`));
  expect(await page.content()).not.toContain(ana.name);
});

test("signing out clears every tab, and Back brings nothing back", async ({
  context,
  page,
  panel,
  tenant,
  visitor,
}) => {
  const ana = newApplicant("Ana");
  const path = `/leads/people/${(await visitor.submit(ana)).personId}`;
  await panel.open(tenant.admin, path);
  const otherTab = new Panel(await context.newPage());
  await otherTab.visit(path);
  await expect(otherTab.heading(ana.name)).toBeVisible();

  await page.getByRole("button", { name: /^Account of/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();

  await expect(panel.heading("Sign in")).toBeVisible();
  await expect(otherTab.heading("Sign in")).toBeVisible();
  await page.goBack();
  await expect(page).toHaveURL(/\/sign-in\?next=/);
  expect(await page.content()).not.toContain(ana.name);
});

test("the menu holds only the areas that the operator may read", async ({ page, panel, tenant }) => {
  const areas = page.getByRole("navigation", { name: "Main menu" }).getByRole("link");

  await panel.open(tenant.viewer, "/");
  await expect(areas).toHaveText(["Leads"]);
  await expect(panel.heading("Leads")).toBeVisible();

  await panel.open(tenant.admin, "/");
  await expect(areas).toContainText(["Reports", "Leads", "Properties", "Catalogues", "Privacy"]);
  await expect(panel.heading("Reports")).toBeVisible();
  await expect(areas.filter({ hasText: "Users" })).toHaveCount(0);
  await panel.button("Administration").press("Enter");
  await expect(areas).toContainText(["Privacy", "Users", "History"]);
  await expect(areas.filter({ hasText: "Users" })).toHaveAttribute("href", "/users");
});

test("the account menu works by keyboard from its first opening", async ({ page, panel, tenant }) => {
  await panel.open(tenant.viewer, "/");
  const account = page.getByRole("button", { name: /^Account of/ });

  await account.press("Enter");
  await expect(page.getByRole("menuitem", { name: "Change password" })).toBeFocused();
  await page.keyboard.press("Escape");

  await expect(page.getByRole("menu")).toBeHidden();
  await expect(account).toBeFocused();
});
