import { holdsEmail } from "./personal.ts";

// Whole words, so that "passaporte" and "cardiologia" are ordinary fields.
const secretWord = /\b(senha|pass(wd|word)?|pwd|otp|cc(num|exp)?|(credit)?card(number|holder)?|cartao|cv[cv]|csc)\b/;
const secretPhrase = /codigo de seguranca|security code|token|[cx]srf|nonce|captcha|turnstile/;
// A key is a long run with digits in several places, where words run together have at most a year.
const opaque = /(?=[a-z\d+]{24})\w{0,24}\d[a-z+]+\d/i;
const contactWord = /mail|whats|fone|phone|celular|\btel\b/;

/** Spells a name or label as plain words: "numeroCartão_2" gives "numero cartao ". */
function words(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .normalize("NFD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z]+/g, " ");
}

/** Reports whether a name or label is a password's, a card's or a page's own token's. */
export function namesSecret(name: string): boolean {
  return secretWord.test(words(name)) || secretPhrase.test(words(name));
}

export const namesContact = (name: string) => contactWord.test(words(name));

/** A label is prose: "E-mail, para receber sua senha" asks for no password. */
export function labelsSecret(label: string): boolean {
  return namesSecret(label) && !namesContact(label);
}

/** Recognises a card number under any name. Phones and CNPJs have at most 14 digits. */
export function isCardNumber(value: string): boolean {
  return /^[2-6]\d{14,18}$/.test(value.replace(/[ .-]/g, ""));
}

/** Reports whether a hidden input's name shows that it serves the page's own server. Some are new in each session. */
export const isInternalField = (name: string) => name.startsWith("_") || opaque.test(name);

/** Reports whether a hidden input holds a key. A click id looks like one, and belongs to the campaign. */
export const isToken = (name: string, value: string) =>
  opaque.test(value) && !holdsEmail(value) && !/utm_|clid|braid/i.test(name);
