export const sources = ["walk_in", "phone_call", "referral", "event", "other"] as const;

export const answers = ["ABSENT", "GRANTED", "DENIED"] as const;

/** The server's names for the kinds of value, by which it says which one it refuses. */
export type Kind =
  | "name"
  | "social_name"
  | "phone"
  | "email"
  | "cpf"
  | "birth_date"
  | "passport"
  | "passport_country"
  | "guardian_name"
  | "guardian_phone"
  | "guardian_email";

/** A new lead while it is typed. */
export interface Draft {
  person: Partial<Record<Kind, string>>;
  source: (typeof sources)[number];
  fields: Record<string, string>;
  analyticsConsent: (typeof answers)[number];
  adsConsent: (typeof answers)[number];
}

export const emptyDraft: Draft = {
  person: {},
  source: "walk_in",
  fields: {},
  analyticsConsent: "ABSENT",
  adsConsent: "ABSENT",
};

export function personInput({ person }: Draft) {
  const list = (typed = "") => typed.split(/[,;]/);
  return {
    name: person.name,
    socialName: person.social_name,
    phones: list(person.phone),
    emails: list(person.email),
    cpf: person.cpf,
    birthDate: person.birth_date,
    passport: person.passport,
    passportCountry: person.passport_country,
    guardianName: person.guardian_name,
    guardianPhone: person.guardian_phone,
    guardianEmail: person.guardian_email,
  };
}

export function leadInput(draft: Draft) {
  const fields = Object.entries(draft.fields).map(([key, value]) => ({ key, value }));
  return { ...draft, person: personInput(draft), fields };
}
