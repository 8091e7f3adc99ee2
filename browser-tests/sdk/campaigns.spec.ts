import { expect } from "@playwright/test";

import { backlogSize, drain, stored, test } from "./site.ts";

const links = {
  "/a#inscricao?utm_source=meta&utm_campaign=P%25C3%25B3s&token=segredo": ["meta", null, "Pós"],
  "/b?curso=direito?utm_source=google%26utm_medium%3Dcpc%26nome%3DAnastacia": ["google", "cpc", null],
  "/c?utm_source=ig&utm_campaign=parceria@prof.julia&utm_term=anastacia@escola.digital": [
    "ig",
    null,
    "parceria@prof.julia",
  ],
};

for (const isLate of [false, true]) {
  test(`a campaign is read as its author meant it, ${isLate ? "from the stored copy" : "at once"}`, async ({
    page,
    site,
    network,
  }) => {
    network.fault = () => (isLate ? "unreachable" : undefined);
    for (const [visited, link] of Object.keys(links).entries()) {
      await page.goto(site.origin + link);
      if (isLate) await expect.poll(() => backlogSize(page)).toBe(visited + 1);
      else await drain(page, site);
    }
    expect(await stored(page)).not.toMatch(/anastacia|segredo/i);
    await page.goto(site.serve("/untagged", ""));
    await page.goto(site.origin);
    network.fault = () => undefined;
    await drain(page, site);

    const views = (await site.events("page_view")).slice(0, -1);
    expect(views.map(({ session }) => Object.values(session.campaign))).toEqual(Object.values(links));
    expect(network.posts.map(({ raw }) => raw).join()).not.toContain("segredo");
  });
}

test("with a clock ten minutes fast, pages that are sent late keep their times", async ({ page, site, network }) => {
  const minutesFast = (minutes: number) => page.clock.setSystemTime(Date.now() + minutes * 60_000);
  network.fault = () => "unreachable";
  await minutesFast(5); // Five minutes ago, by that clock.
  await page.goto(`${site.origin}/first`);
  await expect.poll(() => backlogSize(page)).toBe(1);
  await page.goto(site.serve("/untagged", ""));
  await minutesFast(10);
  await page.goto(`${site.origin}/second`);
  network.fault = () => undefined;
  await drain(page, site);

  const views = await site.events("page_view");
  const minutesAgo = views.map(({ occurredAt }) => Math.floor((Date.now() - Date.parse(occurredAt)) / 60_000 + 0.2));
  expect(views).toMatchObject([{ url: `${site.origin}/first` }, { url: `${site.origin}/second` }]);
  expect(minutesAgo).toEqual([5, 0]);
});
