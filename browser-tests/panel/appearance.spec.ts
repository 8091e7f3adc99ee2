import { gzipSync } from "node:zlib";

import { expect, test } from "./fixtures.ts";
import { newApplicant, newCpf } from "./visitor.ts";

const setups = {
  "in the light": { colorScheme: "light", reducedMotion: "no-preference" },
  "in the dark, on a phone": { colorScheme: "dark", viewport: { width: 360, height: 740 } },
} as const;

for (const [name, options] of Object.entries(setups)) {
  test.describe(name, () => {
    test.use(options);

    test("every screen fits, with no serious accessibility finding", async ({ page, panel, tenant, visitor }) => {
      test.slow();
      const ana = { ...newApplicant("Ana"), cpf: newCpf(), phone: "123" };
      const { personId, leadId } = await visitor.submit(ana, "/inscricao?utm_source=google&utm_campaign=inverno");
      await visitor.submit(newApplicant("Bruno"));
      const check = async () => {
        await panel.expectAccessible();
        expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
      };

      await panel.visit("/sign-in");
      await expect(panel.heading("Sign in")).toBeVisible();
      await expect(page.locator("html")).toHaveCSS("color-scheme", options.colorScheme);
      await check();
      for (const path of ["/leads", "/leads/browsers", `/leads/browsers/${leadId}`, `/leads/people/${personId}`]) {
        await panel.open(tenant.admin, path);
        await expect(page.locator("main time").first()).toBeVisible();
        await check();
      }
      await panel.button("Reveal contacts").click();
      await expect(page.getByRole("dialog")).toHaveCSS("opacity", "1");
      await check();
      await page.getByRole("radio", { name: "Support" }).check();
      await panel.button("Reveal").click();
      await expect(page.getByRole("dialog")).toContainText(ana.email);
      await check();

      if (options.colorScheme === "light") return; // Each area's own tests check it in the light.
      for (const path of [
        "/reports",
        "/merges",
        "/merges?view=relatives",
        "/merges?view=weights",
        "/properties",
        "/catalogs",
        "/users",
        "/history",
      ]) {
        await panel.visit(path);
        await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
        await page.waitForLoadState("networkidle");
        await check();
      }
    });
  });
}

test.describe("a Portuguese browser in Tokyo", () => {
  test.use({ locale: "pt-BR", timezoneId: "Asia/Tokyo" });

  test("gets Portuguese and the tenant's time, and keeps what it chooses", async ({ page, panel, tenant, visitor }) => {
    const { personId } = await visitor.submit(newApplicant("Ana"));
    await panel.open(tenant.viewer, `/leads/people/${personId}`);

    const sent = page.getByRole("region", { name: "Envios" }).locator("time");
    const instant = new Date((await sent.getAttribute("datetime")) ?? "");
    await expect(sent).toContainText(
      instant.toLocaleTimeString("pt-BR", { timeZone: "America/Sao_Paulo", timeStyle: "short" }),
    );

    await panel.button("Aparência").click();
    await page.getByRole("menuitemradio", { name: "Escura" }).click();
    await panel.button("Idioma").click();
    await page.getByRole("menuitemradio", { name: "English" }).click();
    await page.reload();

    await expect(panel.heading("Journey")).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("lang", "en");
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  });
});

// One lands on Reports, and the other on Leads.
for (const operator of ["admin", "viewer"] as const) {
  test(`the ${operator}'s first load is under 300 KB gzipped, font included`, async ({ page, panel, tenant }) => {
    const files: Promise<Buffer>[] = [];
    page.on("response", (response) => {
      if (response.request().resourceType() !== "fetch") files.push(response.body());
    });

    await panel.open(tenant[operator], "/");
    await panel.listLoaded();
    await page.evaluate(() => document.fonts.ready);

    const bytes = (await Promise.all(files)).reduce((sum, file) => sum + gzipSync(file).length, 0);
    expect(bytes).toBeLessThan(300_000);
  });
}
