import { expect, test } from "vitest";

import { isCardNumber, isInternalField, isToken, labelsSecret, namesSecret } from "./secrets.ts";

test.each([
  "SENHA",
  "user[password_confirmation]",
  "password2",
  "numeroCartão",
  "cardnumber",
  "cc-exp",
  "CVV",
  "Código de segurança",
  "csrfmiddlewaretoken",
  "g-recaptcha-response",
])("%s names a secret", (name) => {
  expect(namesSecret(name)).toBe(true);
});

test.each(["passaporte", "passport_country", "cardiologia", "desenhar", "form_fields[email]", "accept"])(
  "%s is an ordinary name",
  (name) => {
    expect(namesSecret(name)).toBe(false);
  },
);

test("a label that asks for a contact may mention a password", () => {
  expect(labelsSecret("E-mail, para receber sua senha")).toBe(false);
  expect(labelsSecret("Repita sua senha")).toBe(true);
});

test("a card number is told from a phone and a CNPJ", () => {
  expect(["4111 1111 1111 1111", "378282246310005"].map(isCardNumber)).toEqual([true, true]);
  expect(["55 41 98888-0000", "45997418000153", "0055 41 98888 0000"].map(isCardNumber)).toEqual([false, false, false]);
});

test("a hidden input may carry an answer or a click id, but not a key", () => {
  expect(isToken("curso", "EngenhariaDeProducaoNoturno2027")).toBe(false);
  expect(isToken("email_aluno", "ana2006limadealbuquerque1@example.com")).toBe(false);
  expect(isToken("form_fields[gclid]", "Cj0KCQiA4L67BhDUARIsADWrl7Hx9")).toBe(false);
  expect(isToken("state", "9f86d081884c7d659a2feaa0c55ad015")).toBe(true);
});

test("a hidden input that is named for the page's server is no field", () => {
  expect(["__VIEWSTATE", "9f86d081884c7d659a2feaa0c55ad015"].map(isInternalField)).toEqual([true, true]);
  expect(isInternalField("cursoDeInteresseDoCandidato2")).toBe(false);
});
