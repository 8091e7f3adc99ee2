import { Group, Loader, Text } from "@mantine/core";
import { useQuery } from "urql";

import { FormDialog } from "../../editing/dialogs.tsx";
import { graphql } from "../../graph/graphql.ts";
import { usePolling } from "../../graph/polling.ts";
import { useStrings } from "../strings.ts";
import { type Delivery, DeliveryFields, Reason, Status } from "./delivery.tsx";

const TestConnector = graphql(
  `
    mutation TestConnector($id: ID!) {
      testConnector(id: $id) {
        ...DeliveryFields
      }
    }
  `,
  [DeliveryFields],
);

const DeliveryQuery = graphql(
  `
    query Delivery($id: ID!) {
      delivery(id: $id) {
        ...DeliveryFields
      }
    }
  `,
  [DeliveryFields],
);

export function TestDialog({ id }: { id: string }) {
  const t = useStrings();
  return (
    <FormDialog
      title={t("test.title")}
      action={t("test.send")}
      send={(client) => client.mutation(TestConnector, { id })}
      outcome={({ testConnector }) => <TestProgress sent={testConnector} />}
    >
      <Text size="sm">{t("test.why")}</Text>
    </FormDialog>
  );
}

/** Follows a test delivery until it is no longer pending. */
function TestProgress({ sent }: { sent: Delivery }) {
  const t = useStrings();
  const [{ data, fetching }, reload] = useQuery({ query: DeliveryQuery, variables: { id: sent.id } });
  const delivery = data?.delivery ?? sent;
  const pending = delivery.status === "PENDING";
  usePolling(pending, fetching, reload);
  return (
    <Group role="status" align="flex-start" wrap="nowrap" fz="sm">
      <Status {...delivery} />
      {delivery.status === "DELIVERED" ? t("test.delivered") : <Reason {...delivery} />}
      {pending && <Loader size="xs" ml="auto" />}
    </Group>
  );
}
