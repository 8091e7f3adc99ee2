import { createInstance } from "i18next";
import { expect, test } from "vitest";

import { en } from "./en.ts";
import { describe } from "./metadata.ts";

const i18n = createInstance();
await i18n.init({ lng: "en", resources: { en: { events: en } }, interpolation: { escapeValue: false } });

function words(type: string, metadata: Record<string, unknown>, sourceRef: string | null = null): string[] {
  const { summary, details } = describe({ type, sourceRef, metadata }, i18n.getFixedT("en", "events"), "en");
  return [summary, ...details];
}

test("a checkout's sale has its amount, product, system and order", () => {
  const sale = { cents: 149990, currency: "BRL", product: "Direito", system: "hotmart", order_id: "HP1" };
  expect(words("refund", sale)).toEqual(["R$1,499.90 · Direito · hotmart", "Order HP1"]);
});

test("an enrolment says who reported it", () => {
  expect(words("enrolment_recorded", { product: "Direito", source: "crm" })).toEqual([
    "Direito",
    "Reported by the CRM",
  ]);
});

test("a page's purchase is shown whatever it holds", () => {
  expect(words("purchase", { value: 10 })).toEqual(["R$10.00"]);
  expect(words("purchase_browser", { value: 10, currency: "reais" })).toEqual(["10 reais"]);
  expect(words("purchase_browser", { value: "10,50", source: "app" })).toEqual(["10,50 BRL", "Source: app"]);
});

test("a change of stage goes by its lanes' names, or else by the CRM's words", () => {
  const move = { stage: "C7:UC_1", previous_stage: "C7:NEW", card: "41", system: "bitrix" };
  const mapped = { ...move, lane: "Entrevista", state: "qualified" };
  expect(words("crm_stage_change", { ...mapped, previous_lane: "Novo" })).toEqual([
    "Entrevista",
    "Moved from Novo",
    "Card 41 in bitrix",
  ]);
  expect(words("crm_stage_change", mapped).join()).not.toContain("C7");
  expect(words("crm_stage_change", { stage: "Visita", previous_stage: "Novo" })).toEqual([
    "Visita",
    "Moved from Novo",
    en.stage.unmapped,
  ]);
});

test("a form's error has its cause and its fields", () => {
  const form_fields = { name: { state: "filled" }, phone: { state: "invalid" } };
  expect(words("form_error", { error_code: "rejected", form_fields }, "inscricao")).toEqual([
    "The server refused it",
    "Form “inscricao”",
    "Invalid: phone",
    "Filled in: name",
  ]);
});

test("a contact says which channel it came through", () => {
  expect(words("channel_contact", {}, "hotmart")).toEqual(["", "Through hotmart"]);
});

test("a tenant's own metadata is listed by name", () => {
  const metadata = { quiz_score: 0, passed: false, areas: ["law", "arts"], next: { step: 2 }, note: null };
  expect(words("quiz", metadata)).toEqual(["", "Quiz score: 0", "Passed: no", "Areas: law, arts", "Next: (Step: 2)"]);
});
