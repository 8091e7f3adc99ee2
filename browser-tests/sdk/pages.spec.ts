// The pages are invented, each in the shape of what a builder renders and of how it sends.

import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import path from "node:path";

import { query, querySignedIn } from "../support/graph.ts";
import type { Network, Post } from "./network.ts";
import { tenant } from "./records.ts";
import { drain, stored, test } from "./site.ts";

/** What the visitor types, by the input's id. In what is kept, $email and $phone stand for their own. */
type Typed = Record<string, string>;

interface Case {
  page: string;
  typed: Typed;
  /** Each kind of personal data, business field and campaign that is stored, and each refusal. */
  kept: string[];
}

const whole = { a: "Ana Lima" };
const split = { a: "Ana", b: "Lima" };
const email = { c: "$email" };
const phone = { d: "$phone" };
const both = { ...email, ...phone };
const [name, itsEmail, itsPhone, course] = ["NAME Ana Lima", "EMAIL $email", "PHONE $phone", "curso Direito"];

const cases: Record<string, Case[]> = {
  "generated names are read by label, type and autocomplete": [
    { page: "gravity", typed: { ...split, ...both }, kept: [name, itsEmail, itsPhone, course] },
    {
      page: "elementor",
      typed: { ...whole, ...both, g: "390.533.447-05" },
      kept: [name, itsEmail, itsPhone, "CPF 39053344705", course],
    },
    { page: "elementor-message", typed: { ...whole, c: "$phone", d: "$email" }, kept: [name, itsEmail, itsPhone] },
    { page: "fluent", typed: { ...split, ...both, k: "click" }, kept: [name, itsEmail, itsPhone, course] },
    {
      page: "react-noname",
      typed: { ":r1:": "Ana Lima", ":r2:": "$email", ":r3:": "$phone" },
      kept: [name, itsEmail, itsPhone],
    },
    { page: "jotform", typed: { ...split, ...both }, kept: [name, itsEmail, itsPhone] },
    { page: "mapped-name", typed: { ...split, ...email }, kept: [name, itsEmail] },
    { page: "rd", typed: { ...whole, ...both }, kept: [name, itsEmail, itsPhone, course] },
  ],
  "hidden fields, secrets and buttons are kept or refused by name": [
    { page: "iti", typed: { ...whole, ...email, d: "(213) 373-4290" }, kept: [name, itsEmail, "PHONE +12133734290"] },
    {
      page: "hidden-recipient",
      typed: { ...whole, ...phone },
      kept: [name, itsPhone, "email_to: hidden_field", "whatsapp: hidden_field"],
    },
    {
      page: "false-secrets",
      typed: whole,
      kept: [
        ...[name, "EMAIL oculta.do.aluno@example.com", "curso EngenhariaDeProducaoNoturno"],
        ...["pagamento_cartao: uncatalogued_key", "Tem cartão do estudante?: secret_field", "sessao: secret_field"],
      ],
    },
    { page: "input-id", typed: { ...whole, ...email }, kept: [name, itsEmail, course] },
    { page: "sign-up", typed: { ...whole, ...email, p: "segredo" }, kept: [name, itsEmail, "Senha: secret_field"] },
    { page: "ninja", typed: { ...whole, ...both }, kept: [name, itsEmail, itsPhone] },
    // It comes last, since the visit keeps its campaign.
    { page: "hidden-utm", typed: { ...whole, ...email }, kept: [name, itsEmail, "campaign google oculto27"] },
  ],
  "WordPress's builders are read whole": [
    { page: "contact-form-7", typed: { ...whole, ...both }, kept: [name, itsEmail, itsPhone, course] },
    { page: "wpforms", typed: { ...split, ...email }, kept: [name, itsEmail, course] },
    { page: "wpforms-classic", typed: { ...split, ...email }, kept: [name, itsEmail] },
    { page: "forminator", typed: { ...split, d: "213 373 4291" }, kept: [name, "PHONE +12133734291", course] },
    { page: "formidable", typed: { ...split, ...both }, kept: [name, itsEmail, itsPhone] },
    { page: "ninja-forms", typed: { ...whole, ...email }, kept: [name, itsEmail, course] },
    { page: "divi", typed: { ...whole, ...both }, kept: [name, itsEmail, itsPhone] },
  ],
  "other builders, libraries and forms in steps are read whole": [
    { page: "mautic", typed: { ...whole, ...email }, kept: [name, itsEmail, course] },
    { page: "hubspot", typed: { ...split, ...email }, kept: [name, itsEmail] },
    {
      page: "webflow",
      typed: { ...whole, ...both },
      kept: [name, itsEmail, itsPhone, "Quero receber ofertas: uncatalogued_key"],
    },
    { page: "mui", typed: { ...whole, ...phone }, kept: [name, itsPhone, course] },
    { page: "bootstrap-floating", typed: { ...whole, ...email }, kept: [name, itsEmail, course] },
    {
      page: "steps",
      typed: { ...whole, ...email, next: "click" },
      kept: [
        ...[name, itsEmail, "GUARDIAN_NAME Rosa Lima", "GUARDIAN_EMAIL rosa.lima@example.com"],
        "qual é o seu polo?: uncatalogued_key",
      ],
    },
  ],
};

test.use({ fieldMap: { campo_z: "name", campo_b: "name" } });

for (const [behaviour, pages] of Object.entries(cases)) {
  test(behaviour, async ({ page, site, network }) => {
    for (const { page: file, typed } of pages) {
      const sentBefore = answersOn(network).length;
      await open(page, site.serve(`/${file}`, pageWith(site.tag, file)));
      await send(page, typed, contactsOf(file));
      await answerTo(network, sentBefore);
    }

    expect(answersOn(network), "each page's form is sent once").toHaveLength(pages.length);
    for (const [place, { page: file, kept }] of pages.entries()) {
      const { facts } = await outcomeOf(answersOn(network)[place]);
      expect.soft(facts.toSorted(), file).toEqual(kept.map(contactsOf(file)).toSorted());
    }
  });
}

test("siblings who give their mother's e-mail are two people", async ({ page, site, network }) => {
  for (const [place, given] of ["Alice", "Bento"].entries()) {
    await open(page, site.serve("/gravity", pageWith(site.tag, "gravity")));
    await send(page, { a: given, b: "Siqueira", c: "mae.siqueira@example.com" });
    await answerTo(network, place);
  }

  const [alice, bento] = await Promise.all(answersOn(network).map(outcomeOf));
  expect(alice?.facts).toContain("NAME Alice Siqueira");
  expect(bento?.facts).toContain("NAME Bento Siqueira");
  expect(alice?.personId).not.toBe(bento?.personId);
});

test("a sign-in is no lead, and a form that its page rejects waits to be corrected", async ({
  page,
  site,
  network,
}) => {
  const attempts: [file: string, rejected: Typed, correction?: Typed][] = [
    ["sign-in", { ...email, p: "segredo" }],
    ["js-rejected", { ...whole, ...email }, { k: "click" }],
    ["contact-form-7", email, whole],
    ["mautic", email, whole],
  ];
  for (const [file, rejected, correction] of attempts) {
    const sentBefore = answersOn(network).length;
    await open(page, site.serve(`/${file}`, pageWith(site.tag, file)));
    await send(page, rejected, contactsOf(`rejected ${file}`));
    await drain(page, site);
    expect(answersOn(network), file).toHaveLength(sentBefore);

    if (correction) {
      await send(page, correction);
      await answerTo(network, sentBefore);
    }
  }
  expect(await site.events("form_error")).toHaveLength(3);
});

test("a form sent from a click, and reported by cortex.submit too, counts once", async ({ page, site, network }) => {
  const report = `<script>go.onclick = () => setTimeout(() => cortex.submit({ nome: a.value, email: c.value }))</script>`;
  await page.goto(site.serve("/ninja", pageWith(site.tag, "ninja") + report));
  await send(page, { ...whole, ...both }, contactsOf("reported"));

  await expect.poll(() => network.forms.filter(({ answer }) => answer)).toHaveLength(2);
  expect(await site.submissions()).toHaveLength(1);
});

test("form health knows fields by label, and no label is stored", async ({ page, site, network, admin, warnings }) => {
  const form = `<form data-cortex onsubmit="return false">
    <fieldset><legend>Olá, Zuleica</legend>
      <label>Nome <input id="a" name="input_1" placeholder="Zuleica Prado"></label>
      <label>Zuleica, confirme o e-mail zuleica@example.com <input id="c" name="input_2" type="email"></label>
      <label>Zuleica Prado, qual é o seu polo? <input value="Sul"></label>
    </fieldset><button id="go">Enviar</button></form>`;
  network.fault = ({ route }) => (route === "/collect" ? "unreachable" : undefined);
  await page.goto(site.serve("/greeting", site.tag() + form));
  await send(page, { a: "Zuleica Prado", c: "zuleica@example.com" });
  await answerTo(network, 0);
  await expect.poll(() => stored(page)).toContain("form_progress");
  expect(await stored(page)).not.toMatch(/zuleica/i);

  network.fault = () => undefined;
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await drain(page, site);
  const filled = { state: "filled", length_bucket: "6-20" };
  expect((await site.events("form_progress")).at(-1)?.metadata).toEqual({
    form_fields: { name: filled, email: filled },
  });

  const refusals = async () => {
    const { property } = await querySignedIn<{ property: { installCheck: { refusals: object[] } } }>(
      admin,
      "query ($id: ID!) { property(id: $id) { installCheck { refusals { code name } } } }",
      { id: site.propertyId },
    );
    return property.installCheck.refusals;
  };
  await expect
    .poll(refusals)
    .toEqual([{ code: "uncatalogued_key", name: expect.stringMatching(/^qual . o seu polo/) }]);
  expect(warnings).toEqual([expect.stringContaining("qual é o seu polo?")]);
});

/** In Firefox, the navigation of the form that was sent just before can interrupt this one. */
async function open(page: Page, address: string): Promise<void> {
  await expect(() => page.goto(address)).toPass();
}

function pageWith(tag: (attributes: string) => string, file: string): string {
  return tag('data-forms="all"') + readFileSync(path.join(import.meta.dirname, "pages", `${file}.html`), "utf8");
}

const numbers = new Map<string, string>();

/** Returns a function that spells $email and $phone as contacts that no other visitor has. */
function contactsOf(visitor: string): (text: string) => string {
  const number =
    numbers.get(visitor) ??
    String(crypto.getRandomValues(new Uint32Array(1))[0])
      .padStart(7, "3")
      .slice(-7);
  numbers.set(visitor, number);
  return (text) => text.replace("$email", `ana.${number}@example.com`).replace("$phone", `+554199${number}`);
}

async function send(page: Page, typed: Typed, spell = (text: string) => text): Promise<void> {
  for (const [id, text] of Object.entries({ ...typed, go: "click" })) {
    const element = page.locator(`[id="${id}"]`);
    if (text !== "click") await element.fill(spell(text).replace(/^\+55/, ""));
    else if (await element.isVisible()) await element.click();
    else await page.locator("label", { has: element }).click();
  }
}

/** Returns each form's answer, in order. A page that is left may send its form again, under the same id. */
function answersOn(network: Network): Post["answer"][] {
  const answers = new Map<unknown, Post["answer"]>();
  for (const { body, answer } of network.forms) {
    answers.set(body.client_event_id, answers.get(body.client_event_id) ?? answer);
  }
  return [...answers.values()];
}

async function answerTo(network: Network, place: number): Promise<void> {
  await expect.poll(() => answersOn(network)[place], { intervals: [20] }).toBeDefined();
}

interface Submission {
  processed: boolean;
  person: { id: string } | null;
  campaign: { source: string | null; name: string | null };
  fields: { key: string; value: string }[];
}

/** Reads back all that came of a form, as short texts. */
async function outcomeOf(answer: Post["answer"]): Promise<{ personId?: string; facts: string[] }> {
  const { submission_id: id, refused = [] } = answer ?? {};
  const read = () =>
    query<{ submission: Submission }>(
      tenant(),
      "query ($id: ID!) { submission(id: $id) { processed person { id } campaign { source name } fields { key value } } }",
      { id },
    );
  await expect.poll(async () => (await read()).submission.processed, { intervals: [50] }).toBe(true);

  const { person, campaign, fields } = (await read()).submission;
  const { revealPerson } = await query<{ revealPerson: { attributes: { kind: string; value: string }[] } }>(
    tenant(),
    "query ($id: ID!) { revealPerson(ref: $id, purpose: CONTACT) { attributes { kind value } } }",
    { id: person?.id },
  );
  const facts = [
    ...revealPerson.attributes.map(({ kind, value }) => `${kind} ${value}`),
    ...fields.map(({ key, value }) => `${key} ${value}`),
    ...(campaign.name ? [`campaign ${campaign.source ?? ""} ${campaign.name}`] : []),
    ...refused.map(({ field, code }) => `${field}: ${code}`),
  ];
  return { personId: person?.id, facts };
}
