import { Text } from "@mantine/core";

import { FormDialog } from "../../editing/dialogs.tsx";
import { graphql } from "../../graph/graphql.ts";
import { useStrings } from "../strings.ts";

const ResumeConnector = graphql(`
  mutation ResumeConnector($id: ID!) {
    resumeConnector(id: $id)
  }
`);

export function ResumeDialog({ id, name }: { id: string; name: string }) {
  const t = useStrings();
  return (
    <FormDialog title={name} action={t("health.resume")} send={(client) => client.mutation(ResumeConnector, { id })}>
      <Text size="sm">{t("health.resumeWhy")}</Text>
    </FormDialog>
  );
}
