import { expect, type Page } from "@playwright/test";

import { valuesIn } from "./network.ts";
import { drain, test } from "./site.ts";

const form = (more = "") => `<form data-cortex onsubmit="return false">
    <input name="email" value="bia.entrega@example.com">${more}<button>Send</button>
  </form>
  <a href="/elsewhere">Leave</a>
  <script>
    const outcomes = [];
    for (const type of ["cortex:acknowledged", "cortex:failed"]) {
      document.addEventListener(type, ({ detail }) => outcomes.push({ type, ...detail }));
    }
  </script>`;

const outcomes = (page: Page) => page.evaluate<object[]>("outcomes");

test("a double click is one submission, and a correction is another", async ({ page, site, network }) => {
  await page.goto(site.serve("/form", site.tag() + form()));
  await page.getByRole("button").dblclick();
  await expect.poll(() => outcomes(page)).not.toEqual([]);
  await page.getByRole("button").click();
  await page.getByRole("textbox").fill("bia.corrigida@example.com");
  await page.getByRole("button").click();

  await expect.poll(site.submissions).toHaveLength(2);
  expect(network.forms).toHaveLength(2);
});

test("a lead with a refused field is acknowledged, and the field is named", async ({ page, site, warnings }) => {
  await page.goto(site.serve("/form", site.tag() + form('<input name="polo" value="Centro">')));
  await page.getByRole("button").click();

  await expect.poll(() => outcomes(page)).toHaveLength(1);
  const [submission] = await site.submissions();
  expect(await outcomes(page)).toMatchObject([
    { type: "cortex:acknowledged", submissionId: submission?.id, refused: [{ field: "polo" }] },
  ]);
  expect(warnings).toEqual([expect.stringContaining("polo (uncatalogued_key)")]);
});

test("a refused form fails at once, and can be sent again", async ({ page, site, network }) => {
  network.fault = ({ route }) => (route === "/forms" && network.forms.length === 1 ? { status: 422 } : undefined);
  await page.goto(site.serve("/form", site.tag() + form()));
  await page.getByRole("button").click();
  await expect.poll(() => outcomes(page)).toEqual([{ type: "cortex:failed", status: 422, retrying: false }]);

  await page.getByRole("button").click();
  await expect.poll(site.submissions).toHaveLength(1);
});

test("through an outage the page is told, and the form is retried under one id", async ({ page, site, network }) => {
  network.fault = ({ route }) => (route === "/forms" && network.forms.length <= 3 ? { status: 503 } : undefined);
  await page.goto(site.serve("/form", site.tag() + form()));
  await page.getByRole("button").click();
  await expect.poll(() => outcomes(page)).not.toEqual([]);
  await page.getByRole("button").click();

  await expect.poll(site.submissions).toHaveLength(1);
  await expect.poll(() => outcomes(page)).toContainEqual(expect.objectContaining({ type: "cortex:acknowledged" }));
  expect((await outcomes(page))[0]).toEqual({ type: "cortex:failed", status: 503, retrying: true });
  expect(new Set(network.forms.map(({ body }) => body.client_event_id)).size).toBe(1);
});

test("a waiting form gets a last try as the visitor leaves, ahead of events", async ({ page, site, network }) => {
  network.fault = ({ route }) => {
    if (route === "/collect") return "hang";
    return network.forms.length === 1 ? { status: 503, retryAfter: 3600 } : undefined;
  };
  await page.goto(site.serve("/form", site.tag() + form()));
  const refusal = page.waitForEvent("requestfinished", (request) => request.url().endsWith("/forms"));
  await page.getByRole("button").click();
  await refusal;
  await page.evaluate(() => {
    for (let n = 0; n < 300; n++) cortex.track("click", { n });
  });
  await page.getByRole("link").click();

  await expect.poll(site.submissions).toHaveLength(1);
});

test("a form is sent though the page has used up the keepalive quota", async ({ page, site, network }) => {
  await page.route("**/beacon", () => undefined);
  await page.goto(site.serve("/form", site.tag() + form()));
  await drain(page, site);
  await expect.poll(() => page.evaluate(() => navigator.sendBeacon("/beacon", "x".repeat(65_536)))).toBe(true);
  await page.getByRole("button").click();

  await expect.poll(() => outcomes(page)).toMatchObject([{ type: "cortex:acknowledged" }]);
  expect(network.forms).toHaveLength(1);
});

test("cortex.submit resolves with the submission, and rejects on a refusal", async ({ page, site, network }) => {
  await page.goto(site.origin);
  const { submissionId } = await page.evaluate(() =>
    cortex.submit({ name: "Caio Script", phone: 41988880003, cpf: null, password: "segredo" }, "chat"),
  );
  expect(await site.submissions()).toMatchObject([{ id: submissionId, sourceRef: "chat" }]);
  expect(valuesIn(network.forms[0])).toEqual({ name: "Caio Script", phone: "41988880003" });

  network.fault = () => ({ status: 403 });
  await expect(page.evaluate(() => cortex.submit({ name: "Davi Script" }))).rejects.toThrow("403");
});
