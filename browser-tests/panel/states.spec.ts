import { expect, test } from "./fixtures.ts";
import { newApplicant } from "./visitor.ts";

// The system is shared with the other tests and cannot be broken for one, so failures are played at the network.

test("with identity down the list still shows, its names unavailable", async ({ page, panel, tenant, visitor }) => {
  const { personId } = await visitor.submit(newApplicant("Ana"));
  await page.route("**/graphql", async (route) => {
    const response = await route.fetch();
    const { data } = (await response.json()) as { data: { applicants?: { nodes?: object[] } } };
    if (!data.applicants?.nodes) return route.fulfill({ response });
    data.applicants.nodes = data.applicants.nodes.map((person) => ({ ...person, status: null, displayName: null }));
    return route.fulfill({ json: { data, errors: [{ message: "unavailable", extensions: { code: "UNAVAILABLE" } }] } });
  });

  await panel.open(tenant.admin, "/leads");

  const row = await panel.findRow(personId);
  await expect(row.getByRole("link")).toHaveText("Name unavailable");
  await expect(row).toContainText("Direito");
  await expect(page.getByRole("alert")).toContainText("a service did not answer");
});

test("a person who gave no name is not shown as masked or unavailable", async ({ panel, tenant, visitor }) => {
  const { personId } = await visitor.submit({ email: newApplicant("Ana").email });

  await panel.open(tenant.admin, `/leads/people/${personId}`);

  await expect(panel.heading("No name given")).toBeVisible();
});

test("a list that failed to load can be tried again", async ({ page, panel, tenant, visitor }) => {
  await visitor.submit(newApplicant("Ana"));
  await panel.open(tenant.admin, "/leads");
  await expect(page.getByText(/\d (person|people)$/)).toBeVisible();
  await panel.listLoaded();

  await page.route("**/graphql", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.getByRole("link", { name: "Browsers" }).click();
  await expect(panel.heading("This could not be loaded")).toBeVisible();
  await panel.button("Try again").click();

  await expect(page.getByRole("table")).toBeVisible();
});

test("sign-in tells a throttled attempt and an outage from a wrong password", async ({ page, panel, tenant }) => {
  await panel.visit("/sign-in");
  for (const [status, message] of [
    [429, "Too many attempts"],
    [503, "Sign-in is unavailable"],
  ] as const) {
    await page.route("**/auth/login", (route) => route.fulfill({ status }), { times: 1 });
    await panel.fillSignIn(tenant.admin);
    await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("a mangled address shows that nothing is there", async ({ panel, tenant }) => {
  await panel.open(tenant.admin, "/");
  for (const path of ["/nowhere", "/leads/nowhere", "/leads/people/x", "/leads/browsers/x", "/leads?after=x"]) {
    await panel.visit(path);
    await expect(panel.heading("Nothing here"), path).toBeVisible();
  }
});
