import { enrol, newOperator, queryAs, unique } from "./administration.ts";
import { expect, test } from "./fixtures.ts";
import { newApplicant, uniqueWord } from "./visitor.ts";

test("an operator enrols somebody, and then cancels the enrolment", async ({
  page,
  panel,
  request,
  tenant,
  visitor,
}) => {
  const product = unique("Direito");
  await queryAs(
    request,
    tenant.admin,
    "mutation ($product: String!) { createProduct(input: { name: $product }) { id } }",
    {
      product,
    },
  );
  const applicant = newApplicant("Marina");
  const { personId } = await visitor.submit(applicant);
  const externalId = uniqueWord();
  const dialog = page.getByRole("dialog");
  const enrolment = page.getByRole("region", { name: "Enrolments" }).getByRole("article", { name: product });
  await panel.open(tenant.admin, `/leads/people/${personId}`);

  await test.step("a refusal keeps what was typed", async () => {
    await panel.button("Enrol").click();
    await dialog.getByRole("combobox", { name: "Product" }).selectOption(product);
    await dialog.getByLabel("Amount").fill("1.499,90");
    await dialog.getByLabel("Date").fill("2999-01-01");
    await dialog.getByLabel("Id in the academic system").fill(applicant.email);
    await dialog.getByLabel("Reason").fill("Signed at the front desk");
    await dialog.getByRole("button", { name: "Enrol" }).click();
    await expect(dialog.getByRole("alert")).toContainText("from 1971 to today");

    await dialog.getByLabel("Date").fill("2026-02-03");
    await dialog.getByRole("button", { name: "Enrol" }).click();
    await expect(dialog.getByRole("alert")).toContainText("looks like a CPF or an e-mail");
    await panel.expectAccessible();
  });

  await test.step("the enrolment", async () => {
    await dialog.getByLabel("Id in the academic system").fill(externalId);
    await dialog.getByRole("button", { name: "Enrol" }).click();
    await expect(dialog).toContainText("This person is enrolled.");
    await panel.button("Close").click();
    await expect(page.getByRole("region", { name: "Summary" })).toContainText(`Enrolled ${product}Feb 3, 2026`);
    for (const text of ["Active", "Feb 3, 2026", "R$1,499.90", externalId, "Operator or program"]) {
      await expect(enrolment).toContainText(text);
    }
    await panel.expectAccessible();
  });

  await test.step("its cancellation", async () => {
    await panel.button("Cancel enrolment").click();
    await dialog.getByLabel("Reason").fill("Moved to another city");
    await dialog.getByRole("button", { name: "Cancel enrolment" }).click();
    await expect(dialog).toContainText("The enrolment is cancelled.");
    await panel.button("Close").click();
    await expect(enrolment).toContainText(/Cancelled on.*by an operator/);
    await expect(page.getByRole("region", { name: "Summary" })).toContainText(`Cancelled ${product}`);
    await expect(panel.button("Cancel enrolment")).toHaveCount(0);
    await expect(async () => {
      await panel.catchUp();
      await expect(page.getByText("Had an enrolment cancelled")).toBeVisible({ timeout: 1000 });
    }).toPass();
  });

  await test.step("a journey with dates fits a phone", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test("enrolling and cancelling each need their own permission", async ({ page, panel, request, tenant, visitor }) => {
  const clerk = newOperator();
  await enrol(request, tenant.admin, clerk, ["leads.list.read", "leads.enrolments.record"]);
  const { personId } = await visitor.submit(newApplicant("Otávio"));
  const dialog = page.getByRole("dialog");
  const enrolment = page.getByRole("article", { name: "Pedagogia" });

  // The clerk cannot read the list of products, and so types one.
  await panel.open(clerk, `/leads/people/${personId}`);
  await panel.button("Enrol").click();
  await dialog.getByRole("textbox", { name: "Product" }).fill("Pedagogia");
  await dialog.getByLabel("Reason").fill("Paid in person");
  await dialog.getByRole("button", { name: "Enrol" }).click();
  await expect(dialog).toContainText("This person is enrolled.");
  await panel.button("Close").click();
  await expect(enrolment).toContainText("Active");
  await expect(panel.button("Cancel enrolment")).toHaveCount(0);

  await panel.open(tenant.viewer, `/leads/people/${personId}`);
  await expect(enrolment).toContainText("Active");
  await expect(panel.button("Enrol")).toHaveCount(0);
});
