import { Anchor, Group, Paper, Text } from "@mantine/core";
import { IconExternalLink } from "@tabler/icons-react";

import { graphql } from "../graph/graphql.ts";
import { useLiveQuery } from "../graph/watching.ts";
import { useStrings } from "./strings.ts";

const CrmCardsQuery = graphql(`
  query CrmCards($personId: ID!) {
    crmCards(personId: $personId) {
      connectorId
      connectorName
      card
      url
    }
  }
`);

/** Links to a person's cards. It shows nothing if they have none whose address is known. */
export function CardLinks({ personId }: { personId: string }) {
  const t = useStrings();
  const [{ data }] = useLiveQuery({ query: CrmCardsQuery, variables: { personId } });
  const cards = data?.crmCards.flatMap(({ url, ...card }) => (url ? [{ url, ...card }] : [])) ?? [];
  if (cards.length === 0) return null;
  return (
    <Paper component="section" aria-label={t("cards.title")} p="md">
      <Text size="xs" c="dimmed" fw={550} mb={6}>
        {t("cards.title")}
      </Text>
      <Group>
        {cards.map(({ connectorId, connectorName, card, url }) => (
          <Anchor key={connectorId + card} href={url} target="_blank" rel="noreferrer" size="sm">
            {t("cards.open", { name: connectorName, card })} <IconExternalLink size={14} aria-hidden />
          </Anchor>
        ))}
      </Group>
    </Paper>
  );
}
