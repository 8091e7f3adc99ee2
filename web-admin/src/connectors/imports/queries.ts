import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";

export const ImportFields = graphql(`
  fragment ImportFields on Import {
    id
    fileName
    actorName
    createdAt
    status
    total
    accepted
    repeated
    skipped
    matched
  }
`);

export type Import = ResultOf<typeof ImportFields>;

export const ImportsQuery = graphql(
  `
    query Imports($after: String) {
      imports(first: 20, after: $after) {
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

export const ImportQuery = graphql(
  `
    query Import($id: ID!) {
      import(id: $id) {
        ...ImportFields
      }
    }
  `,
  [ImportFields],
);

export const ProblemsQuery = graphql(`
  query ImportProblems($id: ID!) {
    import(id: $id) {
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
