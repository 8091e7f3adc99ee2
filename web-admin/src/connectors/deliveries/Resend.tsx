import { Text } from "@mantine/core";

import { FormDialog } from "../../editing/dialogs.tsx";
import { graphql } from "../../graph/graphql.ts";
import { useStrings } from "../strings.ts";

const ResendDelivery = graphql(`
  mutation ResendDelivery($id: ID!) {
    resendDelivery(id: $id) {
      id
    }
  }
`);

const ResendFailed = graphql(`
  mutation ResendFailed($connectorId: ID!) {
    resendFailed(connectorId: $connectorId)
  }
`);

export function ResendOne({ id }: { id: string }) {
  const t = useStrings();
  return (
    <FormDialog
      title={t("deliveries.resend")}
      action={t("test.send")}
      send={(client) => client.mutation(ResendDelivery, { id })}
    >
      <Text size="sm">{t("deliveries.resendWhy")}</Text>
    </FormDialog>
  );
}

export function ResendAll({ id, name }: { id: string; name: string }) {
  const t = useStrings();
  return (
    <FormDialog
      title={t("deliveries.resendAll")}
      action={t("test.send")}
      send={(client) => client.mutation(ResendFailed, { connectorId: id })}
      outcome={({ resendFailed }) => <Text size="sm">{t("deliveries.resent", { count: resendFailed })}</Text>}
    >
      <Text size="sm">
        {t("deliveries.resendAllWhy", { name })} {t("deliveries.resendWhy")}
      </Text>
    </FormDialog>
  );
}
