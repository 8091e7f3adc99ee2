import { enrol, newOperator } from "./administration.ts";
import { expect, test } from "./fixtures.ts";
import { newApplicant, newCpf } from "./visitor.ts";

test("a new lead is checked, warns of a duplicate, and opens its person's page", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const ana = newApplicant("Ana");
  const { personId } = await visitor.submit(ana);
  await panel.open(tenant.admin, "/leads");

  await panel.button("New lead").click();
  await page.getByLabel("Full name").fill(ana.name);
  await page.getByLabel("E-mail", { exact: true }).fill(ana.email);
  await page.getByLabel("CPF").fill("529.982.247-26");
  await page.getByLabel("How they came").selectOption("Phoned");
  await page.getByRole("dialog").getByLabel("Curso").fill("Medicina");
  await expect(page.getByLabel("Consent to ads")).toHaveValue("ABSENT");
  await panel.button("Save").click();

  const warning = page.getByRole("alert", { name: "This person may already be here" });
  await expect(warning.getByRole("link", { name: ana.name })).toHaveAttribute("href", `/leads/people/${personId}`);
  await expect(warning).toContainText("same e-mail");
  await panel.button("Save anyway").click();
  await expect(page.getByText("That is not a CPF")).toBeVisible();
  await expect(page.getByLabel("CPF")).toHaveAttribute("aria-invalid", "true");
  await panel.expectAccessible();

  await page.getByLabel("CPF").fill(newCpf());
  await panel.button("Save").click();
  await panel.button("Save anyway").click();
  await expect(page).toHaveURL(new RegExp(`/leads/people/${personId}$`));
  await expect(page.getByRole("main")).toContainText("Medicina");
});

test("an operator who may not reveal adds a lead, and searches for nobody", async ({
  page,
  panel,
  tenant,
  request,
}) => {
  const operator = newOperator();
  await enrol(request, tenant.admin, operator, ["leads.list.read", "leads.list.add"]);
  const rui = newApplicant("Rui");
  await panel.open(operator, "/leads");

  await panel.button("New lead").click();
  await page.getByLabel("Full name").fill(rui.name);
  await page.getByLabel("E-mail", { exact: true }).fill(rui.email);
  await panel.button("Save").dblclick();

  await expect(page).toHaveURL(/\/leads\/people\//);
  await expect(page.getByRole("main")).toContainText("*****");
  expect(panel.queries).not.toContain("ProbableDuplicates");
});

test("a revealed contact has links, and is corrected in one step", async ({ page, panel, tenant, visitor }) => {
  const ana = { ...newApplicant("Ana"), phone: "41 9777", "Telefone do responsável": "41 96666-0001" };
  const { personId } = await visitor.submit(ana);
  await panel.open(tenant.admin, `/leads/people/${personId}`);
  const dialog = await panel.reveal("Support");
  const links = () => dialog.getByRole("link").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  const guardians = ["tel:+5541966660001", "https://wa.me/5541966660001"];
  await expect.poll(links).toEqual([`mailto:${ana.email}`, ...guardians]);

  await panel.button("Correct a value").click();
  await page.getByRole("radio", { name: "Phone: 41 9777", exact: true }).check();
  await expect(page.getByLabel("Right value")).toHaveValue("41 9777");
  await page.getByLabel("Reason").fill("She spelt it out");
  await panel.button("Correct").click();
  await expect(dialog).toContainText("Write one phone with its area code");
  await panel.expectAccessible();
  await page.getByLabel("Right value").fill("41 97777-0002");
  await panel.button("Correct").click();
  await expect(dialog).toContainText("The value was corrected.");
  await panel.button("Close").click();

  await panel.reveal("Support");
  await expect
    .poll(links)
    .toEqual([`mailto:${ana.email}`, "tel:+5541977770002", "https://wa.me/5541977770002", ...guardians]);
  await panel.expectAccessible();
});
