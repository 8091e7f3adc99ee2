import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { tagManager } from "./managers.ts";
import { drain, test } from "./site.ts";

const form = `<form id="vestibular" onsubmit="return false"><input name="email" value="gil.tag@example.com"></form>`;
const leadEvents = `dataLayer.filter(({ event }) => event === "cortex_lead")`;

test("the documented Custom HTML tag loads the SDK, where the plain script tag cannot", async ({
  page,
  site,
  warnings,
}) => {
  const [, source = "", writeKey = ""] = /src="(.*?)" data-write-key="(.*?)"/.exec(site.tag()) ?? [];
  const docs = readFileSync(new URL("../../docs/operators/tagging.md", import.meta.url), "utf8");
  const recipe = (/## Google Tag Manager.*?```html(.*?)```/s.exec(docs)?.[1] ?? "")
    .replace("https://edge.example.edu.br/sdk.js", source)
    .replace("WRITE_KEY", writeKey);
  await page.goto(site.serve("/", tagManager + form));

  await page.evaluate(`customHtml(${JSON.stringify(site.tag())})`);
  await expect.poll(() => warnings).toEqual([expect.stringContaining("data-write-key")]);

  await page.evaluate(`customHtml(${JSON.stringify(recipe)})`);
  await page.waitForFunction("window.cortex");
  await page.getByRole("textbox").press("Enter");
  await expect.poll(site.submissions).toMatchObject([{ sourceRef: "vestibular" }]);
  await drain(page, site);
  expect(await site.events("page_view")).toHaveLength(1);
});

test("the data layer hears of a lead once the edge has it, once, and without its answers", async ({
  page,
  site,
  network,
}) => {
  network.fault = ({ route }) => (route === "/forms" ? { status: 503 } : undefined);
  await page.goto(site.serve("/", tagManager + site.tag()));
  const ref = crypto.randomUUID();
  const submit = (fields: object) => `cortex.submit(${JSON.stringify({ ...fields, cortex_ref: ref })}, "vestibular")`;

  await page.evaluate(`void (window.sent = ${submit({ email: "eva.camada@example.com" })})`);
  await expect.poll(() => network.forms).not.toEqual([]);
  expect(await page.evaluate(leadEvents)).toEqual([]);

  network.fault = () => undefined;
  await page.evaluate(`sent.then(() => ${submit({ name: "Eva Camada", email: "eva.camada@example.com" })})`);
  await expect(page.evaluate(`cortex.submit({ desconhecido: "x" })`)).rejects.toThrow("refused");

  const [submission] = await site.submissions();
  expect(await page.evaluate(leadEvents)).toEqual([
    { event: "cortex_lead", cortex_submission_id: submission?.id, cortex_form: "vestibular" },
  ]);
});
