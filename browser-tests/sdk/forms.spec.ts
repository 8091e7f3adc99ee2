import { expect } from "@playwright/test";

import { valuesIn } from "./network.ts";
import { drain, stored, test, testBothWays } from "./site.ts";

const contact = `<input name="email" value="ana.lima@example.com"><button>Send</button>`;

test("a form is sent in order, with what the page says of each field", async ({ page, site, network }) => {
  const form = `<form data-cortex id="inscricao" onsubmit="this.reset(); return false">
    <input name="name" aria-label="Name"><input name="id" value="7"><input name="constructor" value="x">
    <label>Seu WhatsApp <input value="(41) 98888-0001"></label>
    <label>Polo <select><option>Norte</option><option selected>Sul</option></select></label>
    <textarea id="mensagem">Olá</textarea>
    <input type="checkbox" name="turno[]" value="manhã" checked><input type="checkbox" name="turno[]" value="tarde">
    <input type="checkbox" name="turno[]" value="noite" checked>
    <input type="radio" name="ingresso" value="prova"><input type="radio" name="ingresso" value="enem" checked>
    <input type="hidden" name="curso" value="Direito">
    <input name="blank"><input name="off" value="x" disabled><input name="private" value="x" data-cortex-ignore>
    <button name="action" value="send">Send</button>
  </form>`;
  await page.goto(site.serve("/form", site.tag() + form));
  await page.getByLabel("Name").fill("Clara Formulário");
  await page.getByRole("button").click();

  await expect.poll(site.submissions).toMatchObject([
    {
      sourceRef: "inscricao",
      person: { displayName: expect.stringContaining("Clara") },
      fields: [{ key: "curso", value: "Direito" }],
    },
  ]);
  expect(network.forms[0]?.body.fields).toMatchObject([
    { name: "name", label: "Name", type: "text", values: ["Clara Formulário"] },
    { name: "id", values: ["7"] },
    { name: "constructor", values: ["x"] },
    { label: "Seu WhatsApp", values: ["(41) 98888-0001"] },
    { label: "Polo", type: "select-one", values: ["Sul"] },
    { name: "mensagem", type: "textarea", values: ["Olá"] },
    { name: "turno", type: "checkbox", values: ["manhã", "noite"] },
    { name: "ingresso", type: "radio", values: ["enem"] },
    { name: "curso", hidden: true, values: ["Direito"] },
    { name: "blank", values: [] },
    { name: "action", type: "submit", values: ["send"] },
  ]);
});

testBothWays(
  "passwords, cards, files and tokens are never read, and nothing typed is stored",
  async ({ page, site, network }) => {
    network.fault = () => "unreachable";
    const form = `<form data-cortex onsubmit="return false">${contact}
    <input class="secret" type="password" name="a"><input class="secret" name="senha">
    <input class="secret" name="b" autocomplete="cc-number"><label>CVV <input class="secret" name="c"></label>
    <input class="secret" type="file" name="d"><input class="secret" type="hidden" name="csrf_token">
    <textarea class="secret" name="g-recaptcha-response"></textarea>
    <input name="e" value="4111 1111 1111 1111"><input type="hidden" name="to" value="secretaria@example.edu.br">
  </form>
  <script>
    const read = [];
    for (const input of document.querySelectorAll(".secret")) {
      Object.defineProperty(input, "value", {
        get() {
          // Playwright's trace reads every input too.
          if (new Error().stack.includes("/sdk.js")) read.push(input.name);
          return "secret";
        },
      });
    }
  </script>`;
    await page.goto(site.serve("/form", site.tag() + form));
    for (const input of await page.locator("input:visible").all()) await input.focus();
    await page.getByRole("button", { name: "Send" }).evaluate((button: HTMLElement) => {
      button.click();
    });
    await expect.poll(() => network.forms.length).toBeGreaterThan(2);

    expect(valuesIn(network.forms[0])).toEqual({ email: "ana.lima@example.com", to: "secretaria@example.edu.br" });
    const withheld = network.forms[0]?.body.fields?.filter((field) => field.withheld).map(({ name }) => name);
    expect(withheld).toEqual(["a", "senha", "b", "c", "csrf_token", "g-recaptcha-response", "e"]);
    expect(await page.evaluate("read")).toEqual([]);
    expect(await stored(page)).not.toContain("ana.lima");

    const shapes = (await stored(page)).replaceAll("\\", "");
    expect(shapes).toContain('"form_progress"');
    expect(shapes).toContain('"form_error"');
    expect(shapes).not.toMatch(/"([a-d]|senha|csrf_token|g-recaptcha-response|to)":/);
  },
);

test("only a form that opts in is captured, even if it is added later", async ({ page, site, network }) => {
  await page.goto(site.serve("/form", `${site.tag()}<form id="plain" onsubmit="return false">${contact}</form>`));
  await page.getByRole("button").click();
  await page.evaluate((html) => {
    document.body.innerHTML = html;
  }, `<form data-cortex="popup" id="other" onsubmit="event.stopPropagation(); return false">${contact}</form>`);
  await page.getByRole("button").click();

  await expect.poll(site.submissions).toMatchObject([{ sourceRef: "popup" }]);
  expect(network.forms).toHaveLength(1);
});

test("capturing the whole page leaves out searches, sign-ins and ignored forms", async ({ page, site, network }) => {
  const forms = `<body onsubmit="return false">
    <form id="search"><input name="q" value="direito"><button>Send</button></form>
    <form id="login">${contact}<input type="password" autocomplete="current-password"></form>
    <form id="ignored" data-cortex-ignore>${contact}</form>
    <form name="lead">${contact}</form>`;
  await page.goto(site.serve("/form", site.tag('data-forms="all"') + forms));
  for (const button of await page.getByRole("button").all()) await button.click();

  await expect.poll(site.submissions).toMatchObject([{ sourceRef: "lead" }]);
  expect(network.forms).toHaveLength(1);
});

const accepted = {
  "navigates away": `<form data-cortex method="post" action="/thanks">${contact}</form>`,
  "is sent by submit()": `<form data-cortex method="post" action="/thanks">
    <input name="email" value="ana.lima@example.com"><button type="button" onclick="form.submit()">Send</button></form>`,
  "is sent by its own handler": `<form data-cortex method="post" action="/thanks"
    onsubmit="this.submit(); return false">${contact}</form>`,
  "has a required field out of sight": `<form data-cortex novalidate onsubmit="location = '/thanks'; return false">
    ${contact}<input name="empresa" required hidden></form>`,
};
for (const [behaviour, form] of Object.entries(accepted)) {
  test(`a form that ${behaviour} arrives once`, async ({ page, site }) => {
    await page.goto(site.serve("/form", site.tag() + form));
    await page.getByRole("button").click();
    await page.waitForURL("**/thanks");
    await drain(page, site);

    await expect.poll(site.submissions).toHaveLength(1);
    expect(await site.events("form_error")).toEqual([]);
  });
}

const validations = {
  "the browser": `<form data-cortex onsubmit="return false">`,
  "a script that checks constraints": `<form data-cortex novalidate onsubmit="return false">`,
  "a script that marks the field": `<form data-cortex
    onsubmit="phone.ariaInvalid = phone.value.length < 10; return false">`,
  "a script that sets a message": `<form data-cortex novalidate
    onsubmit="phone.setCustomValidity(phone.value.length < 10 ? 'Too short' : ''); return false">`,
};
for (const [validator, opening] of Object.entries(validations)) {
  test(`a form rejected by ${validator} is an error, and is sent once corrected`, async ({ page, site, network }) => {
    const constraint = opening.includes("phone.value") ? "" : 'pattern=".{10,}"';
    await page.goto(site.serve("/form", `${site.tag()}${opening}<input name="phone" ${constraint}></form>`));
    for (const phone of ["4198", "41988880002"]) {
      await page.getByRole("textbox").fill(phone);
      await page.getByRole("textbox").press("Enter");
      await drain(page, site);
    }

    await expect.poll(site.submissions).toHaveLength(1);
    expect(network.forms.map(valuesIn)).toEqual([{ phone: "41988880002" }]);
    expect((await site.events("form_error")).map(({ metadata }) => metadata)).toEqual([
      { error_code: "validation", form_fields: { phone: { state: "invalid", length_bucket: "1-5" } } },
    ]);
  });
}
