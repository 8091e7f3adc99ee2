import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";
import { ImportFields } from "../imports/queries.ts";

export const FilesQuery = graphql(
  `
    query EnrolmentFiles($after: String) {
      enrolmentFiles(first: 20, after: $after) {
        nodes {
          ...ImportFields
        }
        pageInfo {
          ...PageInfoFields
        }
      }
    }
  `,
  [ImportFields, PageInfoFields],
);

export const OutcomesQuery = graphql(`
  query EnrolmentFileOutcomes($id: ID!) {
    enrolmentFile(id: $id) {
      createdAt
      status
      accepted
      skipped
    }
    enrolmentFileOutcomes(fileId: $id) {
      outcome
      rows
    }
  }
`);

export const SkippedQuery = graphql(`
  query SkippedEnrolmentRows($id: ID!) {
    enrolmentFile(id: $id) {
      problems {
        row
        column
        code
        message
        skipped
      }
    }
  }
`);

export const rowsPerPage = 200;

export const UnappliedQuery = graphql(`
  query UnappliedEnrolmentRows($id: ID!, $first: Int!, $afterRow: Int!, $withNames: Boolean!) {
    rows: unappliedEnrolmentRows(fileId: $id, first: $first, afterRow: $afterRow) {
      row
      outcome
      cause
      candidates {
        id
        displayName(purpose: ENROLLMENT) @include(if: $withNames)
      }
    }
  }
`);

export type UnappliedRow = ResultOf<typeof UnappliedQuery>["rows"][number];
