// Forms that a script sends, with no submit event and often with no <form>. The pages are invented.

import { expect, type Page } from "@playwright/test";

import { querySignedIn } from "../support/graph.ts";
import { drain, test } from "./site.ts";

const contact = `<div><input id="nome" placeholder="Nome"></div>
  <div><label>E-mail <input id="email"></label></div>`;
const post = "fetch('/lead', { method: 'POST', body: JSON.stringify({ n: nome.value, e: email.value }) })";
const postEncoded = `const request = new XMLHttpRequest(); request.open('POST', '/lead');
  request.send(new URLSearchParams({ n: nome.value, e: email.value }).toString())`;
const postLater = `const body = new FormData(); body.set('n', nome.value); body.set('e', email.value);
  nome.value = email.value = ''; setTimeout(() => fetch('/lead', { method: 'POST', body }), 50)`;
const button = (text: string, script = post) => `<button id="go" type="button" onclick="${script}">${text}</button>`;

const header = `<header><input name="q" placeholder="Buscar"><button>Buscar</button></header>`;
const newsletter = `<footer><input name="boletim" type="email" required><button>Assinar</button></footer>`;

const sent: Record<string, string> = {
  "fields with no form": `${header}<div>${contact}${button("Enviar", "")}</div>${newsletter}`,
  "a link for a button": `<div>${contact}<a id="go" href="#submit-form"><span>Quero me inscrever</span></a></div>`,
  "a box for a button": `<form>${contact}<div id="go" class="gpc-btn">Garantir minha vaga</div></form>`,
  "a button in the last field's row": `<div><input id="nome" placeholder="Nome">
    <div><input id="email" placeholder="E-mail">${button("Enviar")}</div></div>`,
  "a way out after the button": `<div>${contact}<p>${button("Enviar", "")}<button>Cancelar</button></p></div>`,
  "any words, and fetch": `<div>${contact}${button("Bora!")}</div>`,
  "any words, and XMLHttpRequest": `<form>${contact}${button("Falar com um consultor", postEncoded)}</form>`,
  "any words, and a late request": `<div>${contact}${button("Ver mensalidades", postLater)}</div>`,
  "a hidden form that takes the answers": `<iframe name="sink"></iframe>
    <div>${contact}${button("Enviar", "relay.n.value = nome.value; relay.e.value = email.value; relay.submit()")}</div>
    <form id="relay" target="sink" action="about:blank" hidden>
      <input name="n" placeholder="Nome"><input name="e" type="email"></form>`,
};

const unsent: Record<string, string> = {
  "a button that makes no request": `<div>${contact}${button("Ver mensalidades", "")}</div>`,
  "a request without the answers": `<div>${contact}${button("Ver mais", "fetch('/x', { method: 'POST', body: 'a' })")}</div>`,
  "a check of one field": `<div>${contact}${button("OK", "fetch('/x', { method: 'POST', body: email.value })")}</div>`,
  "a call to action elsewhere": `<div>${contact}<button>Enviar</button></div><p>${button("Quero me inscrever", "")}</p>`,
  "a required field left blank": `<div>${contact}<input name="curso" required>${button("Enviar", "")}</div>`,
  "the next step": `<div>${contact}${button("Continuar")}</div>`,
  "a sign-in with a password": `<div>${contact}<input type="password" value="segredo">${button("Vamos lá")}</div>`,
  "a sign-in with a code": `<div>${contact}${button("Enviar código")}</div>`,
  "a sign-in with neither": `<div>${contact}${button("Entrar")}</div>`,
  "a search": `<div>${contact}${button("Consultar inscrição")}</div>`,
  "a payment by card": `<div>${contact}<input placeholder="Número do cartão">${button("Finalizar")}</div>`,
  "a payment in a frame": `<div>${contact}<iframe></iframe>${button("Finalizar compra")}</div>`,
  "an ignored part of the page": `<div data-cortex-ignore>${contact}${button("Enviar")}</div>`,
};

async function fillAndPress(page: Page, email: string): Promise<void> {
  await page.locator("#nome").fill("Ana Lúcia");
  await page.locator("#email").fill(email);
  await page.locator("#go").click();
}

test("a form that a script sends is captured once, with its own fields only", async ({ page, site, network }) => {
  const shapes = Object.entries(sent);
  for (const [place, [shape, html]] of shapes.entries()) {
    const email = `roteiro${place}@example.com`;
    await page.goto(site.serve(`/sent${place}`, site.tag('data-forms="all"') + html));
    await fillAndPress(page, email);

    const answered = () => network.forms.find(({ raw, answer }) => answer && raw.includes(email));
    await expect.poll(answered, { message: shape, intervals: [20] }).toBeDefined();
    const values = answered()?.body.fields?.map((field) => field.values);
    expect(values, shape).toEqual([["Ana Lúcia"], [email]]);
    expect(answered()?.answer?.refused ?? [], shape).toEqual([]);
  }
  await drain(page, site);
  expect(await site.submissions()).toHaveLength(shapes.length);
});

test("a sign-in, a search, a payment and a form that was not sent are left out", async ({ page, site, network }) => {
  for (const [place, [shape, html]] of Object.entries(unsent).entries()) {
    await page.goto(site.serve(`/unsent${place}`, site.tag('data-forms="all"') + html));
    await fillAndPress(page, `parado${place}@example.com`);

    // A form would leave before this event does.
    await page.evaluate((shape) => {
      cortex.track("doc_read", { shape });
    }, shape);
    await expect.poll(() => network.posts.some(({ raw }) => raw.includes(shape)), { intervals: [20] }).toBe(true);
    expect.soft(network.forms, shape).toEqual([]);
  }
});

test("without data-forms, only a marked container is captured, and its progress is seen", async ({ page, site }) => {
  await page.goto(site.serve("/unmarked", `${site.tag()}<div>${contact}${button("Enviar")}</div>`));
  await fillAndPress(page, "sem.marca@example.com");
  await page.goto(site.serve("/marked", `${site.tag()}<div data-cortex="bolsa">${contact}${button("Bora!")}</div>`));
  await fillAndPress(page, "com.marca@example.com");
  await drain(page, site);

  await expect.poll(() => site.submissions()).toMatchObject([{ sourceRef: "bolsa" }]);
  expect(await site.events("form_progress")).toMatchObject([{ sourceRef: "bolsa" }, { sourceRef: "bolsa" }]);
});

test("the install check names a form that was filled in, until it is seen sent", async ({ page, site, admin }) => {
  const unsentForms = async () => {
    const { property } = await querySignedIn<{ property: { installCheck: { unsentForms: object[] } } }>(
      admin,
      "query ($id: ID!) { property(id: $id) { installCheck { unsentForms { page sourceRef visits } } } }",
      { id: site.propertyId },
    );
    return property.installCheck.unsentForms;
  };
  const pageWith = (script: string) =>
    `${site.tag('data-forms="all"')}<div id="bolsa">${contact}${button("Bora!", script)}</div>`;

  await page.goto(site.serve("/seen", pageWith(post)));
  await fillAndPress(page, "visto@example.com");
  await expect.poll(() => site.submissions()).toHaveLength(1);
  await page.goto(`${site.serve("/unseen", pageWith(""))}?utm_source=meta`);
  await fillAndPress(page, "nao.visto@example.com");
  await drain(page, site);
  expect(await unsentForms()).toEqual([{ page: `${site.origin}/unseen`, sourceRef: "bolsa", visits: 1 }]);

  await page.evaluate(() => cortex.submit({ email: "nao.visto@example.com" }));
  expect(await unsentForms()).toEqual([]);
});

test("the page's own requests work as they would without the SDK", async ({ page, site }) => {
  await page.goto(site.serve("/", `${site.tag('data-forms="all"')}<div>${contact}${button("Bora!", "")}</div>`));
  await fillAndPress(page, "pedido@example.com");

  const outcomes = await page.evaluate(async () => {
    const detached = fetch;
    const bodies = [undefined, new Blob(["a"]), new Uint8Array(2)];
    const answers = await Promise.all(bodies.map((body) => detached("/x", { method: "POST", body })));
    const aborted = await fetch("/x", { signal: AbortSignal.abort() }).catch((error: unknown) => (error as Error).name);
    return [...answers.map(({ status }) => status), aborted];
  });
  expect(outcomes).toEqual([200, 200, 200, "AbortError"]);
});
