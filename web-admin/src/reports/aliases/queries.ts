import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { RevisionFields } from "../../history/Revisions.tsx";

export const AliasesQuery = graphql(
  `
    query Aliases {
      aliases {
        id
        of
        name
        aliases
        version
        history {
          ...RevisionFields
        }
      }
    }
  `,
  [RevisionFields],
);

export type Alias = ResultOf<typeof AliasesQuery>["aliases"][number];

export const PutAlias = graphql(`
  mutation PutAlias($id: ID, $version: Int, $of: AliasKind!, $name: String!, $aliases: [String!]!) {
    putAlias(id: $id, version: $version, of: $of, name: $name, aliases: $aliases) {
      id
    }
  }
`);

export const RemoveAlias = graphql(`
  mutation RemoveAlias($id: ID!, $version: Int!) {
    removeAlias(id: $id, version: $version) {
      id
    }
  }
`);
