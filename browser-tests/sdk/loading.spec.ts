import { expect } from "@playwright/test";

import { system } from "../support/system.ts";
import { drain, test, testBothWays } from "./site.ts";

test("the edge serves the script compressed", async () => {
  const response = await fetch(`${system().edge}/sdk.js`, { headers: { "Accept-Encoding": "gzip" } });
  expect(response.headers.get("Content-Encoding")).toBe("gzip");
  expect(await response.text()).toContain("updateConsent");
});

test("two page views are one lead when the collector is on another site", async ({ page, site }) => {
  await page.goto(`${site.origin}/first`);
  await drain(page, site);
  await page.context().clearCookies();
  await page.goto(`${site.origin}/second`);
  await drain(page, site);

  expect(await site.leads()).toHaveLength(1);
  expect(await site.events("page_view")).toHaveLength(2);
});

testBothWays("with storage blocked it works, and only the cookie joins pages", async ({ page, site, collectorOn }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied for this document.", "SecurityError");
      },
    });
  });
  await page.goto(`${site.origin}/first`);
  await drain(page, site);
  await page.goto(`${site.origin}/second`);
  await page.evaluate(async () => {
    cortex.updateConsent({ analytics: true });
    await cortex.submit({ name: "Iara Bloqueio", email: "iara.bloqueio@example.com" });
  });
  await drain(page, site);

  expect(await site.leads()).toHaveLength(collectorOn === "another site" ? 2 : 1);
  expect(await site.events("page_view")).toHaveLength(2);
  expect(await site.submissions()).toMatchObject([{ consent: { analytics: "GRANTED" } }]);
});

testBothWays("a script included twice counts once", async ({ page, site, network }) => {
  const form = `<form data-cortex onsubmit="return false"><input name="email" value="duas.tags@example.com"></form>`;
  await page.goto(site.serve("/twice", site.tag() + site.tag() + form));
  await page.getByRole("textbox").press("Enter");
  await expect.poll(site.submissions).toHaveLength(1);
  await drain(page, site);

  expect(await site.events("page_view")).toHaveLength(1);
  expect(await site.events("form_view")).toHaveLength(1);
  expect(network.forms).toHaveLength(1);
});

testBothWays("calls made before it loads are not lost, even after a faulty one", async ({ page, site }) => {
  const early = `<script>
    window.cortex = window.cortex || [];
    cortex.push(["updateConsent", { analytics: true, ads: false }]);
    cortex.push(["noSuchMethod"]);
    cortex.push(["track", "click", { button: "early" }]);
    cortex.push(["submit", { email: "antes.da.tag@example.com" }, "early"]);
    cortex.push((cortex) => (document.title = cortex.consent().ads));
  </script>`;
  await page.goto(site.serve("/early", early + site.tag()));
  await drain(page, site);

  const session = { consent: { analytics: "GRANTED", ads: "DENIED" } };
  expect(await site.events("page_view")).toMatchObject([{ session }]);
  expect(await site.events("click")).toMatchObject([{ session, metadata: { button: "early" } }]);
  await expect.poll(site.submissions).toMatchObject([{ sourceRef: "early" }]);
  await expect(page).toHaveTitle("denied");
});

test("metadata that cannot be sent costs that event only", async ({ page, site, warnings }) => {
  await page.goto(site.serve("/named", `<div id="cortex"></div>${site.tag()}`));
  await page.evaluate(() => {
    cortex.track("click", { circular: window });
  });
  await drain(page, site);

  expect(await site.events("click")).toEqual([]);
  expect(warnings).toEqual([expect.stringMatching(/circular|cyclic/)]);
});

test("consent is remembered, and a queued event keeps the consent it happened under", async ({ page, site }) => {
  await page.goto(`${site.origin}/first`);
  await page.evaluate(() => {
    cortex.track("click", { step: 1 });
    cortex.updateConsent({ analytics: true, ads: "granted" });
    cortex.track("click", { step: 2 });
    cortex.updateConsent({ ads: false });
  });
  await drain(page, site);
  await page.goto(`${site.origin}/second`);
  await page.evaluate(() => {
    cortex.track("click", { step: 3 });
  });
  await drain(page, site);

  const clicks = await site.events("click");
  expect(Object.fromEntries(clicks.map(({ metadata, session }) => [metadata?.step, session.consent]))).toEqual({
    1: { analytics: "ABSENT", ads: "ABSENT" },
    2: { analytics: "GRANTED", ads: "GRANTED" },
    3: { analytics: "GRANTED", ads: "DENIED" },
  });
});

test("a withdrawal reaches the edge though nothing else happens", async ({ page, site }) => {
  await page.goto(site.origin);
  await page.evaluate(() => {
    cortex.updateConsent({ analytics: false, ads: false });
  });

  await expect
    .poll(async () => (await site.events("session_start")).map(({ session }) => session.consent))
    .toContainEqual({ analytics: "DENIED", ads: "DENIED" });
});
