import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { CommandFields } from "../../merges/command/command.ts";

export const SubjectQuery = graphql(`
  query Subject($id: ID!, $purpose: Purpose!, $answers: Boolean!, $erases: Boolean!) {
    person(id: $id) {
      id
      status
      displayName(purpose: $purpose)
      consentState
      adsConsentState
      consentHistory @include(if: $answers) {
        at
        part
        state
        source
      }
    }
    erasurePreview(personId: $id) @include(if: $erases) {
      version
      absorbed
      identity {
        place
        rows
      }
      tracking {
        place
        rows
      }
      connectors {
        place
        rows
      }
      duplicates {
        id
        status
        displayName(purpose: $purpose)
      }
    }
  }
`);

export type Subject = NonNullable<ResultOf<typeof SubjectQuery>["person"]>;
export type Preview = NonNullable<ResultOf<typeof SubjectQuery>["erasurePreview"]>;

export const SubjectAccessQuery = graphql(`
  query SubjectAccess($id: ID!) {
    subjectAccess(personId: $id) {
      id
      identity
      tracking
      connectors
    }
  }
`);

export const WithdrawMutation = graphql(
  `
    mutation WithdrawConsent($id: ID!, $parts: [ConsentPart!]!, $reason: String!) {
      command: withdrawConsent(personId: $id, parts: $parts, reason: $reason) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

export const EraseMutation = graphql(
  `
    mutation ErasePerson($id: ID!, $reason: String!, $previewVersion: String!) {
      command: erasePerson(id: $id, reason: $reason, previewVersion: $previewVersion) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);
