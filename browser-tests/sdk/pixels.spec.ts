import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { test } from "./site.ts";

const docs = readFileSync(new URL("../../docs/operators/meta-pixel.md", import.meta.url), "utf8");
const recipe = /```html(.*?)```/s.exec(docs)?.[1] ?? "";

/** A pixel that keeps its calls where the next page can read them. */
const pixel = `<script>
  const calls = () => JSON.parse(sessionStorage.calls ?? "[]");
  const fbq = (...call) => (sessionStorage.calls = JSON.stringify([...calls(), call]));
  cortex = [["updateConsent", { ads: true }]];
</script>`;

const email = `<input name="email" value="ana.pixel@example.com">`;

test("the documented snippet gives the pixel a form's id, though the form leaves the page", async ({
  page,
  site,
  network,
}) => {
  site.serve("/obrigado", pixel);
  await page.goto(
    site.serve("/", `${pixel}${site.tag()}${recipe}<form data-cortex action="/obrigado">${email}</form>`),
  );
  await page.waitForFunction("cortex.submit");
  await page.getByRole("textbox").press("Enter");
  await page.waitForURL(/obrigado/);

  await expect.poll(() => network.forms).not.toEqual([]);
  const eventID = network.forms[0]?.body.client_event_id;
  expect(await page.evaluate("calls()")).toEqual([["track", "Lead", {}, { eventID }]]);
});

test("a form that only its webhook reports gives the pixel the id in its cortex_ref, once", async ({
  page,
  site,
  network,
}) => {
  const form = `<form onsubmit="window.ref = cortex_ref.value; return false">
    ${email}<input type="hidden" name="cortex_ref"></form>`;
  await page.goto(site.serve("/", pixel + site.tag() + recipe + form));
  await page.waitForFunction("cortex.submit");
  await page.getByRole("textbox").press("Enter");
  await page.getByRole("textbox").press("Enter");

  const [, eventID] = (await page.evaluate<string>("ref")).split(".");
  await expect.poll(() => page.evaluate("calls()")).toEqual([["track", "Lead", {}, { eventID }]]);
  expect(network.forms).toEqual([]);
});

test("a tag's cookies leave the browser only with their consent, and no other cookie does", async ({
  page,
  site,
  network,
}) => {
  const fbp = "_fbp=fb.1.1790000000123.42";
  const google = ["_ga=GA1.1.12.34", "_ga_AB12=GS2.1.s1790000000$o1"];
  await page.goto(site.serve("/", site.tag()));
  await page.waitForFunction("window.cortex");
  for (const cookie of [fbp, ...google, "my_ga=secret", "_gat=1"]) await page.evaluate(`document.cookie = "${cookie}"`);

  for (const [consent, expected] of [
    [{}, []],
    [{ analytics: true, ads: false }, google],
    [{ analytics: false, ads: true }, [fbp]],
  ] as const) {
    await page.evaluate(async (choice) => {
      cortex.updateConsent(choice);
      await cortex.submit({ email: "ana.cookie@example.com" });
    }, consent);
    expect(network.forms.at(-1)?.body.cookies?.toSorted()).toEqual(expected);
  }
  expect(await page.evaluate("JSON.stringify(localStorage)")).not.toMatch(/_fbp|_ga/);
});
