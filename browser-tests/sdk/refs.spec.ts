import { expect, type Page } from "@playwright/test";

import { valuesIn } from "./network.ts";
import { drain, test as base } from "./site.ts";

/** `hooked` holds the refs that a page builder's server, called as `toBuilder`, has passed on to the webhook. */
const test = base.extend<{ hooked: string[] }>({
  hooked: async ({ page, site }, use) => {
    const hooked: string[] = [];
    await page.exposeFunction("toBuilder", async (fields: Record<string, string>) => {
      const { status } = await fetch(site.formHook, { method: "POST", body: new URLSearchParams(fields) });
      expect(status).toBe(200);
      hooked.push(fields.cortex_ref ?? fields["form_fields[cortex_ref]"] ?? "");
    });
    await use(hooked);
  },
});

const form = (attributes: string, ref = `<input type="hidden" name="form_fields[cortex_ref]">`) =>
  `<form ${attributes}><input name="email" aria-label="E-mail">${ref}<button>Send</button></form>
  <script>const send = (form) => toBuilder(Object.fromEntries(new FormData(form)))</script>`;

const refField = (page: Page) => page.locator("[name*=cortex_ref]");

async function submit(page: Page, email: string): Promise<void> {
  await page.getByLabel("E-mail").fill(email);
  await page.getByRole("button").click();
}

test("every ref field is filled, even in a copy added later, and outlasts a reset", async ({ page, site, network }) => {
  await page.goto(site.serve("/form", site.tag() + form("", `<input name="cortex_ref" hidden>`)));
  await drain(page, site);
  const ref = new RegExp(`^${network.posts[0]?.body.visitor_key ?? "?"}\\.[\\da-f-]{36}$`);
  await page.evaluate("document.forms[0].reset()");
  await expect(refField(page)).toHaveValue(ref);

  await page.evaluate("document.body.append(document.forms[0].cloneNode(true))");
  await expect(refField(page).last()).not.toHaveValue(await refField(page).first().inputValue());
  await expect(refField(page).last()).toHaveValue(ref);
});

test("a form reported both ways counts once, and its ref is renewed", async ({ page, site, network, hooked }) => {
  await page.goto(site.serve("/form", site.tag() + form(`data-cortex onsubmit="send(this); return false"`)));
  await submit(page, "duas.vias@example.com");
  await expect.poll(() => hooked).toHaveLength(1);
  await expect(refField(page)).not.toHaveValue(hooked[0] ?? "");
  await drain(page, site);

  expect(
    network.forms.map((post) => [`${post.body.visitor_key}.${post.body.client_event_id ?? ""}`, valuesIn(post)]),
  ).toEqual([[hooked[0], { email: "duas.vias@example.com" }]]);
  expect(await site.submissions()).toHaveLength(1);
  expect(await site.events("form_submit")).toHaveLength(1);
});

test("a second click keeps the ref, even once it has been renewed", async ({ page, site, network, hooked }) => {
  const handler = `toBuilder({ email: email.value, cortex_ref: cortex_ref.value }); return false`;
  await page.goto(site.serve("/form", site.tag() + form(`onsubmit="${handler}"`, `<input name="cortex_ref" hidden>`)));
  await page.getByLabel("E-mail").fill("dois.cliques@example.com");
  await page.getByRole("button").dblclick();
  await expect.poll(() => hooked).toHaveLength(2);
  await expect(refField(page)).not.toHaveValue(hooked[0] ?? "");
  await page.getByRole("button").click();
  await expect.poll(() => hooked).toHaveLength(3);

  expect(await site.submissions()).toHaveLength(1);
  expect(network.forms).toEqual([]);
});

test("a page that gathers the answers after a captcha gets their submit's ref", async ({ page, site, hooked }) => {
  await page.goto(site.serve("/form", site.tag() + form(`data-cortex onsubmit="return false"`)));
  await page.getByLabel("E-mail").fill("com.captcha@example.com");
  const ref = await refField(page).inputValue();
  await page.getByRole("button").click();
  await expect(refField(page)).not.toHaveValue(ref);
  await page.evaluate("send(document.forms[0])");

  expect(hooked).toEqual([ref]);
  await expect.poll(site.submissions).toHaveLength(1);
});

const senders = {
  "its submit handler": `onsubmit="send(this); this.reset(); return false"`,
  "a script, with no submit event": `onclick="if (event.target.matches('button')) { send(this); return false }"`,
  "its submit handler, though it is ignored": `data-cortex-ignore onsubmit="send(this); return false"`,
};
for (const [sender, attributes] of Object.entries(senders)) {
  test(`the next person gets a new ref in a form sent by ${sender}`, async ({ page, site, hooked }) => {
    await page.goto(site.serve("/form", site.tag() + form(attributes)));
    await expect(refField(page)).not.toHaveValue("");
    for (const email of ["primeira@example.com", "segunda@example.com"]) await submit(page, email);
    await expect.poll(() => hooked).toHaveLength(2);

    expect(await site.submissions()).toHaveLength(2);
  });
}

test("answers that a script fills in get a ref each", async ({ page, site, hooked }) => {
  await page.goto(site.serve("/form", site.tag() + form(`data-cortex onsubmit="send(this); return false"`)));
  await page.evaluate(`for (const email of ["um@example.com", "dois@example.com"]) {
    document.forms[0].email.value = email;
    document.forms[0].requestSubmit();
  }`);
  await expect.poll(() => hooked).toHaveLength(2);
  await drain(page, site);

  expect(await site.submissions()).toHaveLength(2);
});

test("cortex.submit takes its id from a ref among the fields", async ({ page, site, network, hooked }) => {
  const handler = `send(this); cortex.submit(Object.fromEntries(new FormData(this))); return false`;
  await page.goto(site.serve("/form", site.tag() + form(`onsubmit="${handler}"`, `<input name="cortex_ref" hidden>`)));
  await submit(page, "por.script@example.com");
  await expect.poll(() => hooked).toHaveLength(1);
  await drain(page, site);

  expect(network.forms.map(valuesIn)).toEqual([{ email: "por.script@example.com" }]);
  expect(await site.submissions()).toHaveLength(1);
});
