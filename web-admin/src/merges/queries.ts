import { graphql, type ResultOf } from "../graph/graphql.ts";
import { PageInfoFields } from "../graph/paging.ts";
import { CampaignFields } from "../leads/Campaign.tsx";

export const RulingFields = graphql(`
  fragment RulingFields on Ruling {
    actorName
    at
    reason
  }
`);

export const MergeFields = graphql(
  `
    fragment MergeFields on Merge {
      id
      signal
      confidence
      weightsVersion
      at
      absorbedId
      absorbedName
      undone
      ruling {
        ...RulingFields
      }
      undoneBy {
        ...RulingFields
      }
    }
  `,
  [RulingFields],
);

const SideFields = graphql(
  `
    fragment SideFields on Person {
      id
      status
      displayName(purpose: MERGE_REVIEW)
      submissions(first: 1) @include(if: $seesLeads) {
        nodes {
          submittedAt
          property {
            name
          }
          campaign {
            ...CampaignFields
          }
          fields {
            key
            value
          }
        }
      }
    }
  `,
  [CampaignFields],
);

export const CandidateFields = graphql(
  `
    fragment CandidateFields on MergeCandidate {
      id
      status
      signal
      on
      confidence
      weightsVersion
      createdAt
      clues
      a {
        ...SideFields
      }
      b {
        ...SideFields
      }
      aNameBeforeMerge @include(if: $settled)
      bNameBeforeMerge @include(if: $settled)
      vetoes {
        kind
        a
        b
      }
      ruling {
        ...RulingFields
      }
    }
  `,
  [SideFields, RulingFields],
);

/** The `first` of the two queries below. */
export const pageSize = 25;

export const CandidatesQuery = graphql(
  `
    query MergeCandidates(
      $status: CandidateStatus!
      $kind: CandidateKind
      $after: String
      $seesLeads: Boolean!
      $settled: Boolean!
    ) {
      mergeCandidates(status: $status, kind: $kind, first: 25, after: $after) {
        nodes {
          ...CandidateFields
        }
        pageInfo {
          ...PageInfoFields
        }
      }
    }
  `,
  [CandidateFields, PageInfoFields],
);

export const CandidatesProbe = graphql(`
  query MergeCandidatesProbe($status: CandidateStatus!, $kind: CandidateKind) {
    mergeCandidates(status: $status, kind: $kind, first: 25) {
      nodes {
        id
      }
    }
  }
`);

export const QueueSizeQuery = graphql(`
  query MergeQueueSize {
    mergeQueueSize {
      samePerson
      relatives
    }
  }
`);

export type Candidate = ResultOf<typeof CandidateFields>;
export type Merge = ResultOf<typeof MergeFields>;
