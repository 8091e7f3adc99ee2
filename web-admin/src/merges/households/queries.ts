import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";
import { CommandFields } from "../command/command.ts";
import { CandidateFields } from "../queries.ts";

const MemberFields = graphql(`
  fragment MemberFields on Person {
    id
    status
    displayName(purpose: MERGE_REVIEW)
  }
`);

/** The `first` of the two queries below. */
export const pageSize = 20;

export const HouseholdsQuery = graphql(
  `
    query Households($after: String) {
      households(first: 20, after: $after) {
        nodes {
          id
          candidateCount
          candidates(first: 60) {
            id
            signal
            on
            clues
            a {
              ...MemberFields
            }
            b {
              ...MemberFields
            }
          }
        }
        pageInfo {
          ...PageInfoFields
        }
      }
    }
  `,
  [MemberFields, PageInfoFields],
);

export const HouseholdsProbe = graphql(`
  query HouseholdsProbe {
    households(first: 20) {
      nodes {
        id
        candidateCount
      }
    }
  }
`);

export const PairQuery = graphql(
  `
    query HouseholdPair($id: ID!, $seesLeads: Boolean!, $settled: Boolean! = false) {
      mergeCandidate(id: $id) {
        ...CandidateFields
      }
    }
  `,
  [CandidateFields],
);

export const RejectMutation = graphql(
  `
    mutation RejectRelatives($ids: [ID!]!, $reason: String!, $key: String!) {
      command: rejectRelatives(candidateIds: $ids, reason: $reason, idempotencyKey: $key) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

export type Household = ResultOf<typeof HouseholdsQuery>["households"]["nodes"][number];
export type Pair = Household["candidates"][number];

/** Everybody in the pairs that are shown, once each. */
export function membersOf({ candidates }: Household): Pair["a"][] {
  const byId = new Map(candidates.flatMap(({ a, b }) => [a, b]).map((person) => [person.id, person]));
  return [...byId.values()];
}
