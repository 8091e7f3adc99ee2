import { expect, type Page } from "@playwright/test";

import { cookiebot, gtag, oneTrust, pressed, tagManager } from "./managers.ts";
import { drain, test } from "./site.ts";

/** Runs the page's own code, and returns the SDK's consent straight after it, as "analytics ads". */
function after(page: Page, code = ""): Promise<string> {
  return page.evaluate(`${code}; [cortex.consent().analytics, cortex.consent().ads].join(" ")`);
}

const update = (analytics: boolean, ads: boolean) => `gtag("consent", "update", signals(${analytics}, ${ads}))`;
const script = (code: string) => `<script>${code}</script>`;

test("a Consent Mode update is followed, and a default is not", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("granted") + site.tag()));
  expect(await after(page)).toBe("absent absent");

  const only = (signal: string, state: string) => `gtag("consent", "update", { ${signal}: "${state}" })`;
  expect(await after(page, only("analytics_storage", "granted"))).toBe("granted absent");
  expect(await after(page, only("ad_storage", "granted"))).toBe("granted absent");
  expect(await after(page, only("ad_user_data", "granted"))).toBe("granted absent");
  expect(await after(page, only("ad_personalization", "granted"))).toBe("granted granted");
  for (const signal of ["ad_storage", "ad_user_data", "ad_personalization"]) {
    expect(await after(page, only(signal, "denied")), signal).toBe("granted denied");
    expect(await after(page, only(signal, "granted")), signal).toBe("granted granted");
  }
});

test("a choice made before the SDK loads covers the page view, and is remembered", async ({ page, site }) => {
  await page.goto(site.serve("/first", gtag("denied") + script(update(true, true)) + site.tag()));
  await drain(page, site);
  await page.goto(site.serve("/second", gtag("denied") + site.tag()));
  await page.evaluate(`${update(true, true)}; cortex.submit({ email: "lia.replay@example.com" })`);
  await drain(page, site);

  const consent = { analytics: "GRANTED", ads: "GRANTED" };
  expect(await site.events("page_view")).toMatchObject([{ session: { consent } }, { session: { consent } }]);
  expect(await site.submissions()).toMatchObject([{ consent }]);
  expect(await site.events("session_start"), "a replay is no change").toEqual([]);
});

test("a manager's withdrawal reaches the edge, whether the visitor stays or leaves", async ({ page, site }) => {
  const changes = async () => (await site.events("session_start")).map(({ session }) => session.consent);
  await page.goto(site.serve("/", gtag("denied") + script(update(true, true)) + site.tag()));
  await page.evaluate(update(true, false));
  await expect.poll(changes).toEqual([{ analytics: "GRANTED", ads: "DENIED" }]);

  await page.evaluate(`${update(false, false)}; location.href = "${site.serve("/untagged", "")}"`);
  await expect.poll(changes).toContainEqual({ analytics: "DENIED", ads: "DENIED" });
});

test("Tag Manager's own ways of updating consent are followed", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("granted") + site.tag()));
  await page.evaluate(`document.documentElement.append(
    document.createRange().createContextualFragment(${JSON.stringify(tagManager)}))`);
  expect(await after(page)).toBe("absent absent");

  const flood = "for (let i = 0; i < 300; i++) dataLayer.push({ event: 'scroll' })";
  expect(await after(page, `${update(true, true)}; ${flood}`)).toBe("granted granted");
  expect(await after(page, "updateConsentState(signals(true, false))")).toBe("granted denied");
});

test("OneTrust is followed from its first answer to a withdrawal", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("denied") + oneTrust() + site.tag()));
  expect(await after(page, "loadOneTrust()")).toBe("absent absent");
  expect(await after(page, `answerOneTrust(${pressed.allowAll}, true, true)`)).toBe("granted granted");

  await page.reload();
  expect(await after(page)).toBe("granted granted");
  expect(await after(page, "loadOneTrust()")).toBe("granted granted");
  expect(await after(page, `answerOneTrust(${pressed.confirm}, true, false)`)).toBe("granted denied");
  expect(await after(page, `answerOneTrust(${pressed.rejectAll}, false, false)`)).toBe("denied denied");
});

test("OneTrust's groups that are on by default are no grant until the visitor confirms them", async ({
  page,
  site,
}) => {
  await page.goto(site.serve("/", gtag("denied") + oneTrust({ status: "active" }) + site.tag()));
  expect(await after(page, "loadOneTrust()")).toBe("absent absent");
  await page.reload();
  expect(await after(page), "before the banner's script has loaded").toBe("absent absent");
  expect(await after(page, `loadOneTrust(); answerOneTrust(${pressed.close})`)).toBe("absent absent");
  expect(await after(page, `answerOneTrust(${pressed.confirm})`)).toBe("granted granted");

  await page.goto(site.serve("/notice", gtag("denied") + oneTrust({ status: "always active" }) + site.tag()));
  expect(await after(page, `loadOneTrust(); answerOneTrust(${pressed.allowAll})`)).toBe("absent absent");
});

test("OneTrust's groups with a site's own ids are read through Consent Mode", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("denied") + oneTrust({ status: "active", ids: ["2", "4"] }) + site.tag()));
  expect(await after(page, "loadOneTrust()")).toBe("absent absent");
  expect(await after(page, `answerOneTrust(${pressed.confirm}, true, false)`)).toBe("granted denied");
});

test("Cookiebot is followed, but not its implied consent", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("denied") + cookiebot + site.tag()));
  expect(await after(page, "loadCookiebot()")).toBe("absent absent");
  expect(await after(page, `answerCookiebot("implied", true, true)`)).toBe("absent absent");
  await page.reload();
  expect(await after(page), "before its script has loaded").toBe("absent absent");
  expect(await after(page, "loadCookiebot()")).toBe("absent absent");

  expect(await after(page, `answerCookiebot("explicit", false, true)`)).toBe("denied granted");
  expect(await after(page, "Cookiebot.withdraw()")).toBe("denied denied");
});

test("a returning visitor's stored choice is taken, and one that has expired is dropped", async ({ page, site }) => {
  const banner = gtag("denied") + cookiebot + script("loadCookiebot()");
  await page.goto(site.serve("/untagged", banner + script(`answerCookiebot("explicit", true, true)`)));
  await page.goto(site.serve("/", banner + site.tag()));
  await drain(page, site);
  expect(await site.events("page_view")).toMatchObject([{ session: { consent: { ads: "GRANTED" } } }]);

  await page.context().clearCookies();
  await page.reload();
  expect(await after(page)).toBe("absent absent");
});

test("with two managers, a refusal in either wins", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("denied") + oneTrust() + cookiebot + site.tag()));
  await page.evaluate("loadOneTrust(); loadCookiebot()");
  expect(await after(page, `answerCookiebot("explicit", true, false)`)).toBe("granted denied");
  expect(await after(page, `answerOneTrust(${pressed.allowAll}, true, true)`)).toBe("granted denied");
  expect(await after(page, update(false, true))).toBe("denied denied");
});

test("a tab that was left open does not undo a choice made in another", async ({ context, site }) => {
  const banners = {
    "/consent-mode": [script(update(true, true)), update(true, false)],
    "/onetrust": [
      oneTrust({ status: "active" }) + script("loadOneTrust()"),
      `answerOneTrust(${pressed.confirm}, true, false)`,
    ],
  };
  for (const [path, [banner = "", refuseAds]] of Object.entries(banners)) {
    const [left, used] = [await context.newPage(), await context.newPage()];
    await left.goto(site.serve(path, gtag("denied") + banner + site.tag()));
    await used.goto(left.url());
    expect(await after(used, refuseAds), path).toBe("granted denied");
    await expect.poll(() => after(left), path).toBe("granted denied");
    expect(await after(used), path).toBe("granted denied");
    await Promise.all([left.close(), used.close()]);
  }
});

test("updateConsent wins, part by part, until the visitor withdraws on a later page", async ({ page, site }) => {
  await page.goto(site.serve("/", gtag("denied") + site.tag()));
  expect(await after(page, `cortex.updateConsent({ ads: false }); ${update(false, false)}`)).toBe("denied denied");
  expect(await after(page, update(true, true))).toBe("granted denied");
  await page.reload();
  expect(await after(page, update(true, true))).toBe("granted denied");

  expect(await after(page, `cortex.updateConsent({ ads: true }); ${update(true, false)}`)).toBe("granted granted");
  await page.reload();
  expect(await after(page, update(true, false)), "a replay").toBe("granted granted");
  expect(await after(page, update(true, true))).toBe("granted granted");
  expect(await after(page, update(true, false)), "a withdrawal").toBe("granted denied");
});

test("a manager that throws costs no form", async ({ page, site }) => {
  const broken = script(`window.OneTrust = { IsAlertBoxClosed() { throw new Error("not ready"); } }`);
  await page.goto(site.serve("/", broken + site.tag()));
  await page.evaluate(() => cortex.submit({ email: "rui.quebrado@example.com" }));

  expect(await site.submissions()).toMatchObject([{ consent: { analytics: "ABSENT", ads: "ABSENT" } }]);
});
