import { expect } from "@playwright/test";

import { drain, test, testBothWays } from "./site.ts";

test.use({
  launchOptions: [
    async ({ launchOptions, browserName }, use) => {
      // The headless shell has no back-forward cache unless asked.
      const args = ["--enable-bfcache", "--host-resolver-rules=MAP vestibular.test 127.0.0.1"];
      const forChromium = {
        ignoreDefaultArgs: ["--disable-back-forward-cache"],
        args: [...(launchOptions.args ?? []), ...args],
      };
      await use(browserName === "chromium" ? { ...launchOptions, ...forChromium } : launchOptions);
    },
    { scope: "worker" },
  ],
});

test("a page view has the page's title and campaign", async ({ page, site }) => {
  const address = site.serve("/direito", `${site.tag()}<title>Direito à noite</title>`);
  await page.goto(site.serve("/busca", `<a href="${address}?utm_source=meta">Direito</a>`));
  await page.getByRole("link").click();

  await expect
    .poll(() => site.events("page_view"))
    .toMatchObject([
      {
        url: address,
        referrer: `${site.origin}/busca`,
        metadata: { title: "Direito à noite" },
        session: { campaign: { source: "meta" } },
      },
    ]);
});

testBothWays("a single-page app gives one page view per real navigation", async ({ page, site }) => {
  await page.goto(site.serve("/home", `<title>Home</title>${site.tag()}`) + "?utm_source=meta");
  const steps: [script: string, viewed?: string][] = [
    ["history.replaceState({ scroll: 1 }, '')"],
    ["history.replaceState(null, '', '/home')"],
    ["history.pushState(null, '', '/courses'); document.title = 'Courses'", "/courses Courses"],
    ["history.pushState(null, '', '/courses')"],
    ["location.hash = 'prices'"],
    ["history.pushState(null, '', '/courses?page=2'); document.title = 'More'", "/courses More"],
    ["history.replaceState(null, '', '/law'); document.title = 'Law'", "/law Law"],
    ["onpopstate = () => (document.title = 'Back'); history.back()", "/courses Back"],
    ["onpopstate = null; location.hash = '/apply'; document.title = 'Apply'", "/courses Apply"],
  ];
  const expected = ["/home Home"];

  for (const [script, viewed] of steps) {
    await page.evaluate(script);
    if (viewed) expected.push(viewed);
    await drain(page, site);
  }

  const views = await site.events("page_view");
  expect(views.map(({ url, metadata }) => `${new URL(url).pathname} ${String(metadata?.title)}`)).toEqual(expected);
});

testBothWays("a return from the back-forward cache is one more page view", async ({ page, site, network }) => {
  const restored = `<script>onpageshow = (event) => event.persisted && cortex.track("click", { restored: true })</script>`;
  await page.goto(site.serve("/first", site.tag() + restored));
  await drain(page, site);
  await page.goto(`${site.origin}/second`);
  await drain(page, site);
  // Playwright loses hold of a restored page, so the rest is read from outside it.
  await page.evaluate("history.back()");

  await expect.poll(() => site.events("click")).toMatchObject([{ metadata: { restored: true } }]);
  await expect
    .poll(async () => (await site.events("page_view")).map(({ url }) => new URL(url).pathname))
    .toEqual(["/first", "/second", "/first"]);
  const sent = network.posts.flatMap(({ body }) => body.events ?? []).filter(({ type }) => type === "page_view");
  expect(new Set(sent.map((event) => event.client_event_id)).size).toBe(3);
});

test("a prerendered page counts only once it is shown", async ({ page, site }) => {
  // Chromium does not prerender while it is being driven, so the page says that it is.
  const prerendering = `<script>Object.defineProperty(document, "prerendering", { value: true })</script>`;
  await page.goto(site.serve("/next", prerendering + site.tag()));
  expect(await page.evaluate("window.cortex")).toBeUndefined();

  await page.evaluate(() => document.dispatchEvent(new Event("prerenderingchange")));
  await expect.poll(() => site.events("page_view")).toHaveLength(1);
});

test("it works on a page served over plain HTTP", async ({ page, site }) => {
  await page.goto(site.plainHttpOrigin);

  expect(await page.evaluate(() => "randomUUID" in crypto)).toBe(false);
  await expect.poll(() => site.events("page_view")).toHaveLength(1);
});

test("an address too long for the edge keeps its path and campaign", async ({ page, site }) => {
  await page.goto(`${site.origin}/long?state=${"x".repeat(9000)}&utm_source=meta`);

  await expect
    .poll(() => site.events("page_view"))
    .toMatchObject([{ url: `${site.origin}/long`, session: { campaign: { source: "meta" } } }]);
});
