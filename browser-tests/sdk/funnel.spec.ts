import { expect } from "@playwright/test";

import { drain, stored, test } from "./site.ts";

const email = `<input name="email" value="ana.lima@example.com">`;
const sendable = `<form data-cortex="inscricao" onsubmit="this.email.value = ''; return false">${email}<button>Send</button></form>`;
const filledEmail = { email: { state: "filled", length_bucket: "6-20" } };

test("a captured or webhook form is viewed once, when it becomes visible", async ({ page, site }) => {
  const html = `<form data-cortex="top">${email}</form><form id="plain">${email}</form>
    <form data-cortex="folded" id="folded" hidden>${email}</form>
    <div id="modal" style="visibility: hidden"><form data-cortex="modal">${email}</form></div>
    <form data-cortex="below" id="below" style="margin-top: 300vh">${email}</form>`;
  await page.goto(site.serve("/views", site.tag() + html));
  const late = `<form id="hook">${email}<input type="hidden" name="cortex_ref"></form>`;
  const steps = [
    ["top", ""],
    ["folded", "folded.hidden = false"],
    ["modal", "modal.style.visibility = ''"],
    ["below", "below.scrollIntoView()"],
    ["hook", `document.body.insertAdjacentHTML("afterbegin", '${late}'); scrollTo(0, 0)`],
  ] as const;

  const viewed: string[] = [];
  for (const [form, script] of steps) {
    await page.evaluate(script);
    viewed.push(form);
    await expect.poll(async () => (await site.events("form_view")).map(({ sourceRef }) => sourceRef)).toEqual(viewed);
  }
});

test("when the whole page is captured, only forms that ask for a contact are viewed", async ({ page, site }) => {
  const html = `<form id="search"><input name="q"></form>
    <form id="login">${email}<input type="password" autocomplete="current-password"></form>
    <form id="ignored" data-cortex-ignore>${email}</form>
    <form id="lead"><input type="tel" name="field_7"></form>`;
  await page.goto(site.serve("/views", site.tag('data-forms="all"') + html));

  await expect.poll(() => site.events("form_view")).toMatchObject([{ sourceRef: "lead" }]);
});

test("leaving a field sends the whole form's shape, if it has changed", async ({ page, site, network }) => {
  const form = `<form data-cortex="inscricao">
    <input name="name"><input name="email" type="email"><input name="phone" required>
    <input type="radio" name="curso" value="Direito" checked><input type="radio" name="curso" value="Medicina">
    <input type="hidden" name="cpf" value="529.982.247-25"><input type="hidden" name="cortex_ref">
  </form>`;
  await page.goto(site.serve("/progress", site.tag() + form));
  await page.locator("[name=name]").pressSequentially("Anastácia de Albuquerque");
  await page.locator("[name=email]").pressSequentially("ana@");
  for (const name of ["phone", "name", "phone"]) await page.locator(`[name=${name}]`).focus();
  await drain(page, site);

  const name = { state: "filled", length_bucket: "20+" };
  const rest = { name, phone: { state: "empty" }, curso: { state: "filled" } };
  expect((await site.events("form_progress")).map(({ sourceRef, metadata }) => [sourceRef, metadata])).toEqual([
    ["inscricao", { form_fields: { ...rest, email: { state: "empty" } } }],
    ["inscricao", { form_fields: { ...rest, email: { state: "invalid", length_bucket: "1-5" } } }],
  ]);
  expect(network.posts.map(({ raw }) => raw).join()).not.toMatch(/Anast|ana@|Direito|529\.982/);
});

test("a field that the edge does not know is left out, with no refusal", async ({ page, site, warnings }) => {
  const refusals: string[] = [];
  page.on("response", (response) => response.status() === 422 && refusals.push(response.url()));
  await page.goto(site.serve("/progress", `${site.tag()}<form data-cortex><input name="name"><input name="polo">`));
  for (const name of ["Ana", "Ana Lima", ""]) {
    await page.locator("[name=name]").fill(name);
    await page.locator("[name=name]").blur();
    await drain(page, site);
  }

  const progress = await site.events("form_progress");
  expect(progress.map(({ metadata }) => Object.keys(metadata?.form_fields ?? {}))).toEqual([
    ["name"],
    ["name"],
    ["name"],
  ]);
  expect(warnings).toEqual([]);
  expect(refusals).toEqual([]);
});

test("a webhook form that the browser stops is one error; checking as one types is none", async ({ page, site }) => {
  const form = `<form id="hook" oninput="this.checkValidity()">
    <input name="name" required><input name="email" type="email" required>
    <input type="hidden" name="cortex_ref"><button>Send</button></form>`;
  await page.goto(site.serve("/invalid", site.tag() + form));
  await page.locator("[name=email]").click();
  await page.keyboard.type("ana");
  await page.getByRole("button").click();
  await drain(page, site);

  const shape = { name: { state: "invalid" }, email: { state: "invalid", length_bucket: "1-5" } };
  expect(await site.events("form_error")).toMatchObject([
    { sourceRef: "hook", metadata: { error_code: "validation", form_fields: shape } },
  ]);
});

test("a form that the edge refuses is an error, with the shape that it was sent in", async ({
  page,
  site,
  network,
}) => {
  network.fault = ({ route }) => (route === "/forms" ? { status: 400 } : undefined);
  await page.goto(site.serve("/refused", site.tag() + sendable));
  await page.getByRole("button").click();

  await expect
    .poll(() => site.events("form_error"))
    .toMatchObject([{ sourceRef: "inscricao", metadata: { error_code: "rejected", form_fields: filledEmail } }]);
});

test("a form that gets no answer is a timeout, and is still delivered", async ({ page, site, network }) => {
  network.fault = ({ route }) => (route === "/forms" && network.forms.length === 1 ? "hang" : undefined);
  await page.clock.install();
  await page.goto(site.serve("/slow", site.tag() + sendable));
  await page.getByRole("button").click();
  await expect.poll(() => network.forms).toHaveLength(1);
  await page.clock.fastForward(20_000);

  await expect.poll(site.submissions).toHaveLength(1);
  await expect.poll(() => site.events("form_error")).toMatchObject([{ metadata: { error_code: "timeout" } }]);
  expect(await site.events("form_submit")).toHaveLength(1);
});

test("an error outlives an outage and the tab, and keeps its time", async ({ page, context, site, network }) => {
  network.fault = () => "unreachable";
  const yesterday = Date.now() - 24 * 60 * 60 * 1000;
  await page.clock.setFixedTime(yesterday);
  await page.goto(site.serve("/outage", site.tag() + sendable));
  await page.getByRole("button").click();
  await expect.poll(() => stored(page)).toContain("form_error");
  await page.clock.setFixedTime(Date.now()); // A day passes. The edge would correct a clock that stayed behind.
  await page.close();

  network.fault = ({ route }) => (route === "/forms" ? "unreachable" : undefined);
  const nextVisit = await context.newPage();
  await nextVisit.goto(site.origin);
  await drain(nextVisit, site);

  const errors = await site.events("form_error");
  expect(errors.map(({ occurredAt, metadata }) => [Date.parse(occurredAt), metadata])).toEqual([
    [yesterday, { error_code: "network", form_fields: filledEmail }],
  ]);
});
