import { expect, test } from "./fixtures.ts";
import { createSite, sendForm } from "./sites.ts";
import { newApplicant, uniqueWord, Visitor } from "./visitor.ts";

test("a person's journey groups events by visit, each with its campaign and consent", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const ana = newApplicant("Ana");
  visitor.consent = { ...visitor.consent, analytics: "denied" };
  await visitor.view("/cursos?utm_source=google&utm_medium=cpc&utm_campaign=inverno");
  visitor.consent = { ...visitor.consent, analytics: "granted" };
  await visitor.view("/bolsas?utm_source=instagram&utm_campaign=bolsas-2027");
  const { personId } = await visitor.submit(ana, "/bolsas?utm_source=instagram&utm_campaign=bolsas-2027");

  await panel.open(tenant.admin, `/leads/people/${personId}`);

  await expect(panel.heading(ana.name)).toBeVisible();
  await expect(page.getByRole("region", { name: "Journey" }).getByRole("article")).toHaveText([
    /Analytics: granted.*bolsas-2027.*instagram.*Sent a form.*Viewed a page.*\/bolsas/,
    /Analytics: denied.*inverno.*google \/ cpc.*Viewed a page.*\/cursos/,
  ]);
  await expect(page.getByRole("region", { name: "Submissions" }).getByRole("article")).toHaveText([
    /curso.*Direito.*bolsas-2027/,
  ]);
});

test("a person's page leads with their interest, and the campaigns that have the credit", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const [ana, first, last] = [newApplicant("Ana"), uniqueWord(), uniqueWord()];
  await visitor.view(`/?utm_source=google&utm_medium=cpc&utm_campaign=${first}`);
  await visitor.submit(ana, `/?utm_source=newsletter&utm_medium=email&utm_campaign=${last}`);
  // Their latest record, like a checkout's, comes from elsewhere with no course and no campaign.
  const { personId } = await new Visitor(tenant).submit({ name: ana.name, email: ana.email });

  await expect(async () => {
    await panel.open(tenant.viewer, `/leads/people/${personId}`);
    await expect(page.getByRole("region", { name: "Summary" })).toContainText(
      new RegExp(
        `Interestcurso: Direito.*First campaign${first}Paid search.*Last campaign${last}E-mail.*EnrolmentNone yet`,
      ),
      { timeout: 3000 },
    );
  }).toPass();
});

test("a journey folds its noise, and says the rest in words", async ({ page, panel, tenant, visitor }) => {
  const about = (type: string, metadata: object) => ({ type, source_ref: "inscricao", metadata });
  const step = (phone: string) => about("form_progress", { form_fields: { phone: { state: phone } } });
  visitor.consent = { analytics: "absent", ads: "absent", source: "banner" };
  await visitor.report("/inscricao", step("empty"), step("invalid"));
  visitor.consent = { ...visitor.consent, analytics: "granted" };
  await visitor.report("/inscricao", { type: "session_start" });
  await visitor.report("/inscricao", step("filled"), about("form_error", { error_code: "rejected" }));
  const { personId } = await visitor.submit(newApplicant("Ana"));

  await panel.open(tenant.admin, `/leads/people/${personId}`);

  const visit = page.getByRole("region", { name: "Journey" }).getByRole("article");
  await expect(visit.getByRole("listitem")).toHaveText([
    /^Sent a form/,
    /^Could not send a formThe server refused it/,
    /^Filled in part of a form.*Filled in: phone2 more like this/,
    /^Answered the cookie bannerAnalytics: granted/,
  ]);
  await expect(visit).not.toContainText("error_code");
  await panel.button("2 more like this").press("Enter");
  await expect(visit.getByRole("listitem")).toHaveCount(6);
  await expect(visit).toContainText("Invalid: phone");
  await panel.expectAccessible();
});

test("a visit leads to its recording, only with consent", async ({ page, panel, tenant }) => {
  await panel.open(tenant.admin, "/properties");
  const site = await createSite(panel, ["clarity"]);
  await page.goto(`${page.url()}/${site.id}`);
  await panel.button("Edit").click();
  await page.getByLabel("Link to clarity").fill("https://recorder.example/");
  await panel.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("with {pseudonym} in it");
  await page.getByLabel("Link to clarity").fill("https://recorder.example/?tag={pseudonym}");
  await panel.button("Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  await sendForm(site, { email: newApplicant("Bia").email }, 200);
  const visitor = new Visitor({ ...tenant, origin: site.origin, write_key: site.writeKey });
  visitor.consent = { ...visitor.consent, analytics: "denied" };
  await visitor.view("/cursos");
  visitor.consent = { ...visitor.consent, analytics: "granted" };
  await visitor.view("/bolsas");
  const { personId } = await visitor.submit(newApplicant("Ana"));
  await page.goto(new URL(`/leads/people/${personId}`, page.url()).href);

  const journey = page.getByRole("region", { name: "Journey" });
  await expect(journey.getByRole("article")).toHaveCount(1);
  await expect(journey.getByRole("link", { name: "Open in clarity" })).toHaveAttribute(
    "href",
    /^https:\/\/recorder\.example\/\?tag=[\w-]{16,}$/,
  );
});

test("a long journey loads older activity without reading the name again", async ({ page, panel, tenant, visitor }) => {
  await visitor.view(...Array.from({ length: 30 }, (_, index) => `/blog/${index}`));
  await visitor.view(...Array.from({ length: 30 }, (_, index) => `/cursos/${index}`));
  const { personId, leadId } = await visitor.submit(newApplicant("Ana"));
  const events = page.getByRole("region", { name: "Journey" }).getByRole("listitem");

  for (const path of [`/leads/people/${personId}`, `/leads/browsers/${leadId}`]) {
    await panel.open(tenant.admin, path);
    await expect(events).toHaveCount(50);
    const older = page.waitForRequest("**/graphql");
    await panel.button("Show older activity").click();
    await expect(events.filter({ hasText: "Viewed a page" })).toHaveCount(60);
    await expect(panel.button("Show older activity")).toHaveCount(0);
    expect((await older).postData()).not.toContain("displayName");
  }
});

test("a second person makes the browser shared, and the screen says why", async ({ page, panel, tenant, visitor }) => {
  const [ana, bruno] = [newApplicant("Ana"), newApplicant("Bruno")];
  await visitor.view("/medicina");
  const { leadId } = await visitor.submit(ana);
  await panel.open(tenant.admin, "/leads/browsers");
  await expect(await panel.findRow(leadId)).toContainText(ana.name);

  await visitor.submit(bruno);
  await panel.visit("/leads/browsers");
  const row = await panel.findRow(leadId);
  await expect(row).toContainText("Shared");
  await expect(row).not.toContainText(ana.name);

  await row.click();
  await expect(page.getByRole("note")).toContainText("This browser is shared, so it has no person");
  await expect(page.getByRole("note")).toContainText("Reveal is refused here");
  await expect(panel.button("Reveal contacts")).toBeDisabled();
  await expect(page.getByRole("region", { name: "Journey" })).toContainText("/medicina");
  const senders = page.getByRole("region", { name: "Submissions" }).getByRole("link");
  await expect(senders).toHaveText([bruno.name, ana.name]);

  await senders.first().click();
  await expect(panel.heading(bruno.name)).toBeVisible();
  await expect(page.getByRole("region", { name: "Journey" })).not.toContainText("/medicina");
  await expect(page.getByRole("note")).toContainText("This person used a shared browser");
  await expect(await panel.reveal("To get in touch")).toContainText(bruno.email);
});

test("every applicant from one open-day tablet can be found", async ({ page, panel, tenant, visitor }) => {
  const first = { ...newApplicant("Ana"), phone: "(41) 98123-7466" };
  const { leadId } = await visitor.submit(first);
  await Promise.all(Array.from({ length: 79 }, () => visitor.submit(newApplicant("Caio"))));

  await panel.open(tenant.admin, `/leads/browsers/${leadId}`);
  const senders = page.getByRole("region", { name: "Submissions" }).getByRole("link");
  for (let shown = 10; shown < 80; shown += 20) {
    await expect(senders).toHaveCount(shown);
    await panel.button("Show older submissions").click();
  }
  await expect(senders).toHaveCount(80);

  await senders.last().click();
  await expect(panel.heading(first.name)).toBeVisible();
  await expect(await panel.reveal("Support")).toContainText("98123-7466");
});

test("a browser that sent no form is anonymous, with nobody to reveal", async ({ page, panel, tenant, visitor }) => {
  const path = `/${uniqueWord()}`;
  await visitor.view(path);

  await panel.open(tenant.admin, "/leads/browsers");
  const row = await panel.findRowWith(page.getByText(path));
  await expect(row).toContainText("Anonymous");
  await row.click();

  await expect(page.getByRole("note")).toContainText("No form from this browser has identified a person");
  await expect(panel.button("Reveal contacts")).toHaveCount(0);
});
