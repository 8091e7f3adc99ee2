import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { PersonNameFields } from "../naming.ts";

export const FieldsQuery = graphql(`
  query NewLeadFields {
    newLeadFields {
      key
      label
    }
  }
`);

export const DuplicatesQuery = graphql(
  `
    query ProbableDuplicates($person: PersonInput!) {
      probableDuplicates(person: $person) {
        on
        wouldJoin
        person {
          ...PersonNameFields
        }
      }
    }
  `,
  [PersonNameFields],
);

export type Duplicate = ResultOf<typeof DuplicatesQuery>["probableDuplicates"][number];

export const AddLeadMutation = graphql(`
  mutation AddLead($input: NewLeadInput!, $key: String!) {
    addLead(input: $input, idempotencyKey: $key) {
      submissionId
    }
  }
`);

export const SenderQuery = graphql(`
  query NewLeadPerson($id: ID!) {
    submission(id: $id) {
      person {
        id
      }
    }
  }
`);
