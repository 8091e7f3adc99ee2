import { expect, test } from "./fixtures.ts";
import { newApplicant } from "./visitor.ts";

test("the social name is shown, and a reveal marks the civil name, the guardian and a slip", async ({
  page,
  panel,
  tenant,
  visitor,
}) => {
  const civil = newApplicant("Roberto");
  const social = civil.name.replace("Roberto", "Roberta");
  const form = {
    ...civil,
    email: civil.email.replace(/@.*/, "@gmial.com"),
    social_name: social,
    guardian_name: "Carla Maia",
    guardian_phone: "41991233014",
  };
  const { personId } = await visitor.submit(form);
  await panel.open(tenant.admin, `/leads/people/${personId}`);

  await expect(page.getByRole("heading", { name: social })).toBeVisible();
  await expect(page.getByText(civil.name)).toHaveCount(0);

  const dialog = await panel.reveal("Enrolment");
  for (const text of [
    `Social name${social}`,
    `Civil name${civil.name}`,
    "GuardianCarla Maia",
    "Guardian's phone+55 41 99123-3014",
    `${form.email}Probable slip`,
  ]) {
    await expect(dialog).toContainText(text);
  }
  await panel.expectAccessible();
});
