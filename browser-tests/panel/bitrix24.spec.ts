import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

import { system } from "../support/system.ts";
import { act, queryAs, unique } from "./administration.ts";
import { expect, test as base } from "./fixtures.ts";
import { newApplicant, uniqueWord } from "./visitor.ts";

interface Portal {
  /** Of its connector, which is deleted when the test ends, with the pipelines that it imported. */
  name: string;
  origin: string;
}

const code = "k3v9x2m7q1w8z5rb";

const test = base.extend<{ portal: Portal }>({
  // A CRM reads every submission of its tenant, and no test reads this one's access log.
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's dependencies from this pattern.
  tenant: ({}, use) => use(system().tenants[1]),
  portal: [
    async ({ request, tenant }, use) => {
      const server = spawn("go", ["run", "./internal/connectors/vendors/bitrix24/bitrix24test/serve"], {
        cwd: path.resolve(import.meta.dirname, "../.."),
        env: { ...process.env, CGO_ENABLED: "0", GOFLAGS: "-trimpath" },
        stdio: ["pipe", "pipe", "inherit"],
      });
      const [origin] = (await once(server.stdout, "data")) as [Buffer];
      const portal = { name: unique("Bitrix"), origin: origin.toString().trim() };
      await use(portal);

      const made = await queryAs<Record<string, { id: string; name: string; version: number }[]>>(
        request,
        tenant.admin,
        "{ Connector: connectors { id name version } Pipeline: pipelines { id name version } }",
      );
      const names = [portal.name, "Graduação", "Pós-graduação"];
      for (const [kind, all] of Object.entries(made)) {
        for (const { id, version } of all.filter(({ name }) => names.includes(name))) {
          const mutation = `mutation ($id: ID!, $version: Int!) { delete${kind}(id: $id, version: $version) { id } }`;
          await queryAs(request, tenant.admin, mutation, { id, version });
        }
      }
      server.stdin.end();
    },
    { timeout: 120_000 },
  ],
});

interface Deal {
  id: number;
  comments: string;
}

async function findDeal({ origin }: Portal, course: string): Promise<Deal | undefined> {
  const body = JSON.stringify({ entityTypeId: 2, select: ["*"], filter: { ufCrm_1700000001: course } });
  const response = await fetch(`${origin}/rest/1/${code}/crm.item.list`, { method: "POST", body });
  return ((await response.json()) as { result?: { items: Deal[] } }).result?.items[0];
}

test("Bitrix24 is connected by its address, and a deal and its person link to each other", async ({
  page,
  panel,
  tenant,
  visitor,
  portal,
}) => {
  const dialog = page.getByRole("dialog");
  const checked = dialog.getByRole("status");
  const waiting = { timeout: 30_000 };

  await panel.open(tenant.admin, "/connectors");
  await panel.button("Add a connector").click();
  await dialog.getByRole("button", { name: /^Bitrix24/ }).click();
  await dialog.getByLabel("Name", { exact: true }).fill(portal.name);
  await expect(dialog.getByLabel("Take in cards made in Bitrix24")).not.toBeChecked();
  await dialog.getByLabel("Incoming webhook").fill(`${portal.origin}/rest/1/withoutcrmscope0/`);
  await panel.button("Save").click();
  await expect(checked).toContainText("The webhook lacks the CRM permission", waiting);
  await panel.expectAccessible();
  await panel.button("Close").click();
  await expect(page.getByRole("row", { name: portal.name })).toContainText("lacks the CRM permission");

  await act(panel, portal.name, "Edit");
  await dialog.getByLabel("Incoming webhook").fill(`${portal.origin}/rest/1/${code}/`);
  await panel.button("Save").click();
  await expect(checked).toContainText("Graduação, Pós-graduação", waiting);
  await panel.button("Close").click();

  await act(panel, portal.name, "Edit");
  await expect(dialog.getByLabel("Incoming webhook")).toHaveValue(`${portal.origin}/…`);
  await dialog.getByLabel("Curso", { exact: true }).selectOption("curso");
  await dialog.getByLabel("Take in cards made in Bitrix24").check();
  await panel.expectAccessible();
  await panel.button("Save").click();
  await expect(checked).toContainText("The account works", waiting);
  await panel.button("Close").click();

  await act(panel, portal.name, "Check the account");
  await panel.button("Check").click();
  await expect(checked).toContainText("The account works", waiting);
  await panel.button("Close").click();

  await panel.visit("/connectors/map");
  await expect(page.getByRole("region", { name: "Graduação", exact: true })).toContainText("MatriculadoWONEnrolled");
  await expect(page.getByRole("region", { name: "Pós-graduação" })).toContainText("Takes no submissions");
  await act(panel, "Pós-graduação", "Edit");
  await dialog.getByLabel("Send submissions to this pipeline").check();
  await dialog.getByLabel("Takes submissions by").selectOption("curso");
  await dialog.getByLabel("With the value").fill("MBA");
  await panel.button("Save").click();
  await expect(page.getByRole("region", { name: "Pós-graduação" })).toContainText("Where curso is MBA");

  const ana = { ...newApplicant("Ana"), curso: uniqueWord() };
  await visitor.submit(ana);
  await expect.poll(() => findDeal(portal, ana.curso), { ...waiting, intervals: [500] }).toBeDefined();
  const deal = await findDeal(portal, ana.curso);
  await page.goto(/Pessoa no Cortex: (\S+)/.exec(deal?.comments ?? "")?.[1] ?? "");
  await expect(panel.heading(ana.name)).toBeVisible();
  const link = page.getByRole("region", { name: "Cards in the CRM" }).getByRole("link", { name: portal.name });
  await expect(async () => {
    await panel.catchUp();
    await expect(link).toHaveAttribute("href", `${portal.origin}/crm/deal/details/${String(deal?.id)}/`, {
      timeout: 500,
    });
  }).toPass(waiting);
  await panel.expectAccessible();

  await panel.visit(`/connectors/references/${crypto.randomUUID()}`);
  await expect(page.getByText("This submission has no person")).toBeVisible();
});
