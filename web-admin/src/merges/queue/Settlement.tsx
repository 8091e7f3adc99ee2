import { Stack, Text } from "@mantine/core";
import { useQuery } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { Ruling } from "../evidence.tsx";
import { RulingFields } from "../queries.ts";
import { useStrings } from "../strings.ts";

const SettlementQuery = graphql(
  `
    query Settlement($id: ID!) {
      mergeCandidate(id: $id) {
        status
        ruling {
          ...RulingFields
        }
      }
    }
  `,
  [RulingFields],
);

/** Says how a pair was settled, and by whom, to an operator whose decision came too late. */
export function Settlement({ id }: { id: string }) {
  const t = useStrings();
  const candidate = useQuery({ query: SettlementQuery, variables: { id } })[0].data?.mergeCandidate;
  if (!candidate || candidate.status === "PENDING") return null;
  return (
    <Stack gap={2}>
      <Text size="sm">{t(`queue.settled.${candidate.status}`)}</Text>
      {candidate.ruling && <Ruling ruling={candidate.ruling} />}
    </Stack>
  );
}
