import { Paper } from "@mantine/core";
import { useQuery } from "urql";

import { graphql } from "../graph/graphql.ts";
import { RevisionFields, Revisions } from "../history/Revisions.tsx";
import { Failed, Loading } from "../ui/states.tsx";

const HistoryQuery = graphql(
  `
    query PropertyHistory($id: ID!) {
      property(id: $id) {
        history {
          ...RevisionFields
        }
        keys {
          history {
            ...RevisionFields
          }
        }
      }
    }
  `,
  [RevisionFields],
);

/** The changes to a property and to its keys, newest first. */
export function History({ id }: { id: string }) {
  const [{ data, error }, reload] = useQuery({ query: HistoryQuery, variables: { id } });
  const property = data?.property;
  if (!property) return <Paper>{error ? <Failed error={error} retry={reload} /> : <Loading />}</Paper>;

  const revisions = [property, ...property.keys].flatMap(({ history }) => history);
  return (
    <Paper p="md">
      <Revisions revisions={revisions.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at))} />
    </Paper>
  );
}
