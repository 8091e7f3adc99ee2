import { graphql, type ResultOf } from "../../graph/graphql.ts";

export const RevealQuery = graphql(`
  query Reveal($ref: ID!, $purpose: Purpose!, $edits: Boolean!) {
    revealPerson(ref: $ref, purpose: $purpose) {
      name
      socialName
      civilName
      birthDate
      contacts {
        kind
        value
        valid
        likelyMeant
      }
      guardian {
        names
        contacts {
          kind
          value
          valid
          likelyMeant
        }
      }
      documents {
        kind
        value
        country
        valid
        disputed
      }
      attributes @include(if: $edits) {
        id
        kind
        value
        valid
      }
      consentState
      adsConsentState
    }
  }
`);

export type PersonDetails = NonNullable<ResultOf<typeof RevealQuery>["revealPerson"]>;

/** The purposes that an operator may have on this screen. The others belong to merge review and to connectors. */
export const purposes = ["CONTACT", "ENROLLMENT", "BILLING", "SUPPORT", "SUBJECT_ACCESS", "ERASURE"] as const;

export type Purpose = (typeof purposes)[number];
