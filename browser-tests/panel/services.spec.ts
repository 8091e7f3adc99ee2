import type { Locator } from "@playwright/test";

import { startCortex } from "../support/global-setup.ts";
import { querySignedIn } from "../support/graph.ts";
import { cortexService, publishFact, removeAllServices, startSubgraph, takeFact } from "../support/services.ts";
import { act, unique } from "./administration.ts";
import { Explorer } from "./explorer.ts";
import { test as base, expect } from "./fixtures.ts";
import { newApplicant, Visitor } from "./visitor.ts";

// A service belongs to every tenant, and one that holds personal data makes every erasure wait. So these tests take
// turns, in a worker and on a system of their own.
const test = base.extend<object, { ownSystem: undefined }>({
  ownSystem: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      delete process.env.CORTEX_DEV_JSON;
      const stop = await startCortex(["--empty"]);
      await use(undefined);
      await stop?.();
    },
    { scope: "worker", auto: true, timeout: 240_000 },
  ],
});
test.describe.configure({ mode: "default" });
test.afterEach(removeAllServices);

const scoreSchema = 'type Person @key(fields: "id") { id: ID! "How likely they are to enrol." salesScore: Int }';

function addSales(...flags: string[]) {
  const grants = ["--subscribe", "identity.person.*", "--permission", "sales.scores.read=Read scores"];
  return cortexService("add", "sales", ...grants, "--holds-personal-data", ...flags);
}

/** The value beside a label of a service's card. */
function line(card: Locator, label: string): Locator {
  return card.locator(`dt:text-is("${label}") + dd`);
}

test("the page says how to add a service, and is closed without the permission", async ({ page, panel, tenant }) => {
  await panel.open(tenant.admin, "/users");
  await page.getByRole("link", { name: "Outside services" }).click();
  await expect(page.getByRole("status")).toContainText(/Whoever runs this installation.*cortex service add/);
  await panel.expectAccessible();

  await panel.open(tenant.viewer, "/services");
  await expect(page.getByRole("status")).toContainText("platform.services.read");
  await expect(page.getByRole("link", { name: "Outside services" })).toHaveCount(0);
});

test("a service shows its grants, backlog, dead letters and subgraph", async ({ page, panel, tenant, visitor }) => {
  const subgraph = await startSubgraph(scoreSchema);
  await addSales("--publish", "service.presence.recorded", "--subgraph", subgraph.url);
  await panel.open(tenant.admin, "/services");
  const sales = page.getByRole("region", { name: "sales" });
  await expect(line(sales, "Facts")).toContainText("Not connected");
  await expect(line(sales, "Backlog")).toHaveText(/^0 /);
  await expect(line(sales, "Dead letters")).toHaveText(/^0 /);
  await expect(line(sales, "Subgraph")).toHaveText(/^Up /);
  await expect(line(sales, "Subscribes to")).toHaveText("identity.person.*");
  await expect(line(sales, "Publishes")).toHaveText("service.presence.recorded");
  await expect(line(sales, "Personal data")).toContainText("Every erasure waits");

  await visitor.submit(newApplicant("Ana"));
  await takeFact("sales", "reject");
  await new Visitor(tenant).submit(newApplicant("Bruno"));
  subgraph.server.close();
  await expect(async () => {
    await panel.catchUp();
    await panel.listLoaded();
    expect(await line(sales, "Backlog").textContent()).toMatch(/^[1-9]/);
    expect(await line(sales, "Dead letters").textContent()).toMatch(/^1 /);
  }).toPass({ timeout: 30_000 });
  await expect(line(sales, "Subgraph")).toHaveText(/^Down /);
  await panel.expectAccessible();
});

test.describe("in Portuguese, in the dark, on a phone", () => {
  test.use({ locale: "pt-BR", colorScheme: "dark", viewport: { width: 360, height: 740 } });

  // These states need an upgrade, a broker that is down and an AMQP client, so the graph's answer is made up.
  test("a subgraph that was left out shows its cause", async ({ page, panel, tenant }) => {
    const grants = { subscriptions: [], publications: [], holdsPersonalData: false, updatedAt: new Date() };
    const problem = 'The field "Person.stage" is <b>also</b> defined by identity.';
    const outsideServices = [
      { ...grants, name: "orders", queue: null, subgraph: { state: "LEFT_OUT", problem } },
      { ...grants, name: "storage", queue: { consumers: 2, waiting: 12_345, deadLetters: 0 }, subgraph: null },
    ];
    await page.route("**/graphql", (route) =>
      route.request().postData()?.includes("query OutsideServices")
        ? route.fulfill({ json: { data: { outsideServices } } })
        : route.fallback(),
    );
    await panel.open(tenant.admin, "/services");

    const orders = page.getByRole("region", { name: "orders" });
    await expect(line(orders, "Subgrafo")).toContainText("Fora do grafo");
    await expect(line(orders, "Subgrafo")).toContainText(problem);
    await expect(line(orders, "Fatos")).toContainText("O broker não respondeu");
    await expect(line(orders, "Na fila")).toHaveCount(0);
    const storage = page.getByRole("region", { name: "storage" });
    await expect(line(storage, "Fatos")).toHaveText(/^Conectado 2 conexões/);
    await expect(line(storage, "Na fila")).toHaveText(/^12\.345 /);
    await panel.expectAccessible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  });
});

test("a role can grant the permissions that services declare", async ({ page, panel, tenant }) => {
  const markup = "<b>Read</b> {{name}} $t(roles.title)";
  await addSales();
  await cortexService("add", "chat", "--permission", `chat.logs.read=${markup}`, "--permission", "chat.logs.delete");
  const name = unique("Seller");

  await panel.open(tenant.admin, "/roles");
  await panel.button("New role").click();
  const dialog = page.getByRole("dialog");
  const chat = dialog.getByRole("group", { name: "chat (outside service)" });
  await expect(chat.locator("label")).toHaveText(["chat.logs.delete", markup]);
  await dialog.getByRole("textbox", { name: "Name" }).fill(name);
  await dialog.getByRole("group", { name: "sales (outside service)" }).getByLabel("Read scores").check();
  await panel.expectAccessible();
  await panel.button("Save").click();

  await expect(page.getByRole("row", { name })).toContainText("sales (outside service)");
  await act(panel, name, "Edit");
  await expect(dialog.getByLabel("Read scores")).toBeChecked();
});

test("a receipt waits for an outside holder, then lists its places", async ({ page, panel, tenant, visitor }) => {
  await addSales();
  const { personId } = await visitor.submit(newApplicant("Ana"));
  await panel.open(tenant.admin, "/privacy/receipts");
  const { erasePerson } = await querySignedIn<{ erasePerson: { id: string } }>(
    page.request,
    'mutation ($id: ID!) { erasePerson(id: $id, reason: "She asked") { id } }',
    { id: personId },
  );
  await panel.visit(`/privacy/receipts/${erasePerson.id}`);
  await expect(page.getByText("Yet to report: sales (outside service).")).toBeVisible();

  let fact = await takeFact("sales", "ack");
  while (fact.type !== "identity.person.erased") fact = await takeFact("sales", "ack");
  await publishFact("sales", {
    type: "service.erasure.reported",
    tenantid: tenant.id,
    // Cortex has a place called "leads" too, which the panel words as "Browsers".
    data: { erasure_id: erasePerson.id, batch_id: fact.data.batch_id, rows: { leads: 1, "Chat <i>logs</i>": 1200 } },
  });

  await expect(page.getByText("Complete", { exact: true })).toBeVisible();
  const rows = page.getByRole("table", { name: "sales (outside service)" }).getByRole("row");
  await expect(rows).toHaveText([/^Chat <i>logs<\/i>\s*1,200$/, /^leads\s*1$/]);
  await panel.expectAccessible();
});

test("the explorer completes the fields of a subgraph that joins while it is open", async ({ page, panel, tenant }) => {
  const explorer = new Explorer(page);
  await panel.open(tenant.admin, "/explorer");
  await explorer.write(explorer.query, "{ applicants { nodes { salesScore } } }");
  await expect(explorer.mistakes).toHaveText(["salesScore"]);

  const subgraph = await startSubgraph(scoreSchema);
  await cortexService("add", "sales", "--subgraph", subgraph.url);
  await page.getByLabel("Search the schema").fill("salesScore");
  await expect(async () => {
    await panel.button("Reload the schema").click();
    await expect(explorer.schema.locator("[aria-busy=false]")).toBeVisible();
    expect(await explorer.schema.textContent()).toContain("How likely they are to enrol.");
  }).toPass({ timeout: 30_000 });
  await expect(explorer.mistakes).toHaveCount(0);

  await explorer.write(explorer.query, "{ applicants { nodes { ");
  await page.keyboard.type("salesS");
  await expect(explorer.suggestions.getByRole("option")).toHaveText([/^salesScore/]);
  subgraph.server.close();
});
