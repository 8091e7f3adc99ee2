import { expect, type Page } from "@playwright/test";

import type { Fault } from "./network.ts";
import { backlogSize, drain, stored, test, testBothWays } from "./site.ts";

/** Tracks numbered clicks, each padded to about this many bytes. */
function click(page: Page, count: number, bytes = 0, first = 0): Promise<void> {
  return page.evaluate(
    ({ count, bytes, first }) => {
      const padding = Array.from({ length: bytes / 200 }, (_, part) => [`part${part}`, "x".repeat(190)] as const);
      for (let n = first; n < first + count; n++) cortex.track("click", { n, ...Object.fromEntries(padding) });
    },
    { count, bytes, first },
  );
}

testBothWays("thirty 3 KB events all arrive though the tab closes", async ({ page, context, site, browserName }) => {
  test.skip(browserName === "firefox", "Firefox stops a closing tab's script before it has stored this many events.");
  await page.goto(site.origin);
  await click(page, 30, 3000);
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => site.events("click")).not.toEqual([]);

  const nextVisit = await context.newPage();
  await nextVisit.goto(site.origin);
  await drain(nextVisit, site);

  expect(await site.events("click")).toHaveLength(30);
  await expect.poll(() => backlogSize(nextVisit)).toBe(0);
});

test("an event that waits behind a request in flight leaves with the page", async ({ page, site, network }) => {
  network.fault = () => (network.posts.length === 1 ? "hang" : undefined);
  await page.goto(site.origin);
  await expect.poll(() => network.posts).toHaveLength(1);
  await click(page, 1);
  await expect.poll(() => backlogSize(page)).toBe(2);
  expect(network.posts).toHaveLength(1);
  await page.goto(site.serve("/untagged", ""));

  await expect.poll(() => site.events("click")).toMatchObject([{ metadata: { n: 0 } }]);
});

test("events go in batches that the edge takes", async ({ page, site, network, warnings }) => {
  await page.goto(site.origin);
  await click(page, 150);
  await drain(page, site);

  expect(await site.events("click")).toHaveLength(150);
  expect(network.posts.length).toBeLessThan(6);
  expect(warnings).toEqual([]);
});

testBothWays(
  "a refused event is dropped with a message, and those behind it are sent",
  async ({ page, site, warnings }) => {
    await page.goto(site.origin);
    await page.evaluate(() => {
      cortex.track("click", { text: "x".repeat(300_000) });
      cortex.track("no_such_type");
      cortex.track("click", { n: 1 });
    });
    await drain(page, site);

    expect(await site.events("click")).toMatchObject([{ metadata: { n: 1 } }]);
    await expect.poll(() => warnings).toEqual([expect.stringContaining("413"), expect.stringContaining("422")]);
    await expect.poll(() => backlogSize(page)).toBe(0);
  },
);

test("a batch refused as a whole loses only the event at fault", async ({ page, site, network }) => {
  network.fault = ({ raw }) => (raw.includes('"n":0') ? { status: 413 } : undefined);
  await page.goto(site.origin);
  await click(page, 3);
  await drain(page, site);

  expect((await site.events("click")).map(({ metadata }) => metadata?.n).sort()).toEqual([1, 2]);
});

test("a refusal for good is not tried again", async ({ page, site, network, warnings }) => {
  network.fault = () => (network.posts.length === 1 ? { status: 403 } : undefined);
  await page.goto(site.origin);
  await expect.poll(() => warnings).toEqual([expect.stringContaining("403")]);
  await drain(page, site);

  expect(await site.events("page_view")).toEqual([]);
});

test("a passing failure is retried under the same id, and counted once", async ({ page, site, network }) => {
  const faults: Fault[] = [{ status: 429, retryAfter: 2 }, { status: 503 }, "answer lost"];
  network.fault = () => faults.shift();
  await page.goto(site.origin);
  await expect.poll(() => network.posts).toHaveLength(4);
  await expect.poll(() => backlogSize(page)).toBe(0);

  const [first, second] = network.posts;
  expect(new Set(network.posts.map(({ body }) => JSON.stringify(body.events))).size).toBe(1);
  expect(Number(second?.at) - Number(first?.at)).toBeGreaterThanOrEqual(1900);
  expect(await site.events("page_view")).toHaveLength(1);
});

testBothWays(
  "10,000 events in three tabs with no collector stay bounded, and none counts twice",
  async ({ context, site, network, warnings }) => {
    test.slow();
    network.fault = () => "unreachable";
    const open = async () => {
      const tab = await context.newPage();
      await tab.goto(site.origin);
      return tab;
    };
    const tabs = [await open(), await open(), await open()];
    await Promise.all(tabs.map((tab, index) => click(tab, 3334, 2000, index * 3334)));
    await expect.poll(() => warnings).toEqual(tabs.map(() => "cortex: the queue is full"));

    for (const tab of tabs) await expect.poll(async () => (await stored(tab)).length).toBeLessThan(300_000);
    for (const tab of tabs) {
      await tab.evaluate(() => {
        localStorage.setItem("the page's own", "x".repeat(4_000_000));
      });
      await tab.close();
    }

    // Three new tabs each find the same backlog, and each sends it.
    const returning = [await open(), await open(), await open()];
    network.fault = () => undefined;
    for (const tab of returning) {
      await tab.evaluate(() => dispatchEvent(new Event("online")));
      await drain(tab, site);
    }

    const numbers = (await site.events("click")).map(({ metadata }) => metadata?.n);
    expect(numbers.length).toBeGreaterThan(80);
    expect(new Set(numbers).size).toBe(numbers.length);
    expect(await site.leads()).toHaveLength(1);
  },
);

test("a queued event is stored without personal data, and arrives with its campaign", async ({
  page,
  site,
  network,
}) => {
  network.fault = () => "unreachable";
  const address = site.serve("/obrigado/52998224725", `<title>Obrigado, ana@example.com</title>${site.tag()}`);
  await page.goto(`${address}?nome=Ana+Lima&email=ana%40example.com&utm_source=meta`, {
    referer: `${site.origin}/form?tel=41988880000`,
  });
  await page.evaluate(() => {
    cortex.track("click", { text: "Ligar para (41) 98888-0000", phone: 41988880000 });
  });
  await expect.poll(() => backlogSize(page)).toBe(2);
  expect(await stored(page)).not.toMatch(/Lima|example\.com|52998224725|98888-?0000/);

  await page.goto(`${site.origin}/later`);
  network.fault = () => undefined;
  await drain(page, site);
  expect((await site.events("page_view"))[0]).toMatchObject({ session: { campaign: { source: "meta" } } });
});

test("an event too old for the edge to recognise is not sent again", async ({ page, site, network }) => {
  network.fault = () => "unreachable";
  await page.clock.setFixedTime(Date.now() - 31 * 24 * 60 * 60 * 1000);
  await page.goto(`${site.origin}/old`);
  await expect.poll(() => backlogSize(page)).toBe(1);
  await page.goto(site.serve("/untagged", ""));
  await page.clock.setFixedTime(Date.now());
  await page.goto(`${site.origin}/new`);
  network.fault = () => undefined;
  await drain(page, site);

  expect(await site.events("page_view")).toMatchObject([{ url: `${site.origin}/new` }]);
  await expect.poll(() => backlogSize(page)).toBe(0);
});
