import { query, querySignedIn } from "../support/graph.ts";
import { unique } from "./administration.ts";
import { expect, test } from "./fixtures.ts";
import { newApplicant, uniqueWord, Visitor } from "./visitor.ts";

test("chips take several values, the count follows, and a saved view brings them back", async ({
  page,
  panel,
  tenant,
}) => {
  const [law, medicine, view] = [`Direito ${uniqueWord()}`, `Medicina ${uniqueWord()}`, unique("Calls")];
  for (const [curso, ads] of [
    [law, "granted"],
    [medicine, "denied"],
    [medicine, "granted"],
  ] as const) {
    const visitor = new Visitor(tenant);
    visitor.consent.ads = ads;
    await visitor.submit({ ...newApplicant("Ana"), curso });
  }
  const rows = page.getByRole("table").getByRole("link");
  const chips = page.getByRole("group", { name: "Filters" });

  await panel.open(tenant.viewer, "/leads");
  await panel.filterBy("curso", law, medicine);
  await expect(page.getByText("3 people", { exact: true })).toBeVisible();

  // Escape discards a choice.
  await panel.addFilter("Consent to ads");
  await page.getByRole("checkbox", { name: "denied" }).check();
  await panel.expectAccessible();
  await page.keyboard.press("Escape");
  await expect(chips).not.toContainText("Consent");
  await expect(panel.button("Add a filter")).toBeFocused();

  for (const [name, value] of [
    ["Consent to ads", "granted"],
    ["Channel", "Direct"],
    ["Enrolment", "Not enrolled"],
  ] as const) {
    const picker = await panel.addFilter(name);
    await picker.getByLabel(value).check();
    await panel.button("Done").click();
    await expect(chips).toContainText(`${name}: ${value}`);
  }
  await expect(async () => {
    await panel.catchUp();
    await expect(rows).toHaveCount(2, { timeout: 1000 });
  }).toPass();
  await expect(page.getByText("2 people", { exact: true })).toBeVisible();

  const pagesRead = panel.queries.filter((name) => name === "People").length;
  await panel.button("Columns").click();
  await page.getByRole("menuitemcheckbox", { name: "curso", exact: true }).click();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("columnheader", { name: "curso" })).toHaveCount(0);
  expect(panel.queries.filter((name) => name === "People")).toHaveLength(pagesRead);

  await panel.button("Views").click();
  await page.getByRole("menuitem", { name: "Save or delete a view" }).click();
  await page.getByLabel("Save the current filters").fill(view);
  await panel.expectAccessible();
  await panel.button("Save").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await panel.visit("/leads");
  await panel.button("Views").click();
  await page.getByRole("menuitem", { name: view }).click();
  await expect(rows).toHaveCount(2);
  await expect(page.getByRole("columnheader", { name: "curso" })).toHaveCount(0);
  await panel.button("Remove the filter Consent to ads").click();
  await expect(rows).toHaveCount(3);

  await panel.button("Views").click();
  await page.getByRole("menuitem", { name: "Save or delete a view" }).click();
  await panel.button(`Delete ${view}`).click();
  await expect(page.getByRole("dialog")).not.toContainText(view);
});

test("the preview works by keyboard, keeps the mask, and reads no name again", async ({ page, panel, tenant }) => {
  const [curso, campaign] = [uniqueWord(), uniqueWord()];
  const [ana, bia] = [newApplicant("Ana"), newApplicant("Bia")];
  await new Visitor(tenant).submit({ ...ana, curso }, `/?utm_campaign=${campaign}`);
  await new Visitor(tenant).submit({ ...bia, curso });
  const preview = page.getByRole("complementary", { name: "Preview" });

  await panel.open(tenant.viewer, `/leads?field=curso&value=${curso}`);
  await panel.listLoaded();
  await page.keyboard.press("j");
  await expect(preview.getByRole("heading")).toHaveText("*****");
  await expect(preview).toContainText("Consent on the last form");
  await expect(panel.button("Reveal contacts")).toHaveCount(0);
  expect(await page.content()).not.toContain(bia.name);

  await panel.open(tenant.admin, `/leads?field=curso&value=${curso}`);
  await panel.listLoaded();
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.postData() ?? ""));

  await page.keyboard.press("j");
  await expect(preview.getByRole("heading")).toHaveText(bia.name);
  await page.keyboard.press("j");
  await expect(preview.getByRole("heading")).toHaveText(ana.name);
  await expect(preview).toContainText(`Last campaign${campaign}`);
  await panel.expectAccessible();

  // A dialog keeps the keys to itself.
  await page.keyboard.press("r");
  await expect(page.getByRole("radio").first()).toBeFocused();
  await page.keyboard.press("k");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(preview.getByRole("heading")).toHaveText(ana.name);

  await page.keyboard.press("Escape");
  await expect(preview).toHaveCount(0);
  await expect(page.getByRole("link", { name: ana.name })).toBeFocused();
  expect(requests.join()).toContain("PersonPreview");
  expect(requests.join()).not.toContain("displayName");
});

test("a list opened from a figure says when an erasure has made it shorter", async ({ page, panel, tenant }) => {
  const campaign = uniqueWord();
  const send = () => new Visitor(tenant).submit(newApplicant("Ana"), `/?utm_campaign=${campaign}`);
  const [{ personId }] = await Promise.all([send(), send()]);
  const day = (offset: number) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
  const figure = { step: "PEOPLE", from: day(-1), to: day(1), campaigns: [campaign] };
  const counting = "query ($credit: CreditFilter!) { reportedPeople(credit: $credit) { counted removed } }";
  const reported = () => query(tenant, counting, { credit: figure });
  await expect.poll(reported).toEqual({ reportedPeople: { counted: 2, removed: 0 } });

  await panel.open(tenant.admin, `/leads?figure=${encodeURIComponent(JSON.stringify(figure))}`);
  await expect(page.getByRole("group", { name: "Filters" })).toContainText(new RegExp(`New people.*${campaign}`));
  await expect(page.getByText("2 people", { exact: true })).toBeVisible();

  const erasing = 'mutation ($id: ID!) { erasePerson(id: $id, reason: "She asked") { id } }';
  await querySignedIn(page.request, erasing, { id: personId });
  await expect.poll(reported).toEqual({ reportedPeople: { counted: 2, removed: 1 } });
  await panel.catchUp();
  await expect(page.getByText("The report counts 2. One has since been erased")).toBeVisible();
  await expect(page.getByText("1 person", { exact: true })).toBeVisible();
});

test("a filter says that it may lack people for as long as a recount lasts", async ({ page, panel, tenant }) => {
  let isRecounting = true;
  await page.route(/\/graphql/, async (route) => {
    if (!isRecounting || !route.request().postData()?.includes("isRecounting")) return route.fallback();
    const response = await route.fetch();
    const body = (await response.text()).replace('"isRecounting":false', '"isRecounting":true');
    await route.fulfill({ response, body });
  });
  const warning = page.getByText("Cortex is still counting");

  await panel.open(tenant.viewer, "/leads?enrolled=no");
  await expect(warning).toBeVisible();
  await panel.expectAccessible();

  isRecounting = false;
  await panel.catchUp();
  await expect(warning).toBeHidden();
});
