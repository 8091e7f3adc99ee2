import { Alert, Group, Loader, Text } from "@mantine/core";
import { useQuery } from "urql";

import { FormDialog } from "../../editing/dialogs.tsx";
import { graphql } from "../../graph/graphql.ts";
import { usePolling } from "../../graph/polling.ts";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import { type Check, CheckFields } from "./queries.ts";

const ChecksQuery = graphql(
  `
    query Checks {
      connectors {
        id
        check {
          ...CheckFields
        }
      }
    }
  `,
  [CheckFields],
);

const CheckConnector = graphql(`
  mutation CheckConnector($id: ID!) {
    checkConnector(id: $id)
  }
`);

interface Props {
  id: string;
  /** The connector's version. A check of an earlier one is not shown. */
  version: number;
}

export function CheckDialog({ id, version }: Props) {
  const t = useStrings();
  return (
    <FormDialog
      title={t("check.title")}
      action={t("check.start")}
      send={(client) => client.mutation(CheckConnector, { id })}
      outcome={() => <CheckProgress id={id} version={version} />}
    >
      <Text size="sm">{t("check.why")}</Text>
    </FormDialog>
  );
}

/** Waits for the check of a connector's account, and shows what it found. */
export function CheckProgress({ id, version }: Props) {
  const t = useStrings();
  const [{ data, fetching }, reload] = useQuery({ query: ChecksQuery, requestPolicy: "network-only" });
  const latest = data?.connectors.find((connector) => connector.id === id)?.check;
  const check = latest && latest.version >= version ? latest : undefined;
  usePolling(!check, fetching, reload);
  return (
    <div role="status">
      {check ? (
        <Result {...check} />
      ) : (
        <Group fz="sm">
          <Loader size="xs" />
          {t("check.running")}
        </Group>
      )}
    </div>
  );
}

function Result({ reason, detail, pipelines, fields }: Check) {
  const t = useStrings();
  const explain = useExplanation();
  if (reason) {
    return (
      <Alert role="note" color="red" title={t("check.fails")}>
        {explain(reason, detail)}
      </Alert>
    );
  }
  return (
    <Alert role="note" color="teal" title={t("check.works")}>
      {pipelines.length > 0 && t("check.pipelines", { names: pipelines.join(", ") })}{" "}
      {fields.length > 0 && t("check.fields")}
    </Alert>
  );
}
