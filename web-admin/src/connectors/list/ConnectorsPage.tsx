import { Badge, Stack, Text } from "@mantine/core";
import { IconPlug } from "@tabler/icons-react";
import { useQuery } from "urql";

import { CreateButton, RowMenu } from "../../editing/actions.tsx";
import { useDialog } from "../../editing/dialogs.tsx";
import { useCan, useDates } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { Listing } from "../../ui/Listing.tsx";
import { Notice, RefreshButton } from "../../ui/states.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { Captioned, Intro } from "../parts.tsx";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import { useActions } from "./actions.tsx";
import { AddConnector } from "./AddConnector.tsx";
import { type Connector, ConnectorsQuery } from "./queries.ts";

export function ConnectorsPage() {
  const t = useStrings();
  const manages = useCan("connectors.settings.manage");
  const [state, reload] = useQuery({ query: ConnectorsQuery, variables: { manages } });
  const { open, dialog } = useDialog(reload);
  const forms = state.data?.connectorForms;
  const actionsOf = useActions(forms ?? []);
  const menu = (row: Connector) => (
    <RowMenu name={row.name} history={row.history ?? []} actions={actionsOf(row)} stale={state.fetching} open={open} />
  );

  return (
    <>
      <Intro why={t("list.why")}>
        <RefreshButton refresh={reload} fetching={state.fetching} />
        {forms && (
          <CreateButton action={{ label: t("list.add"), dialog: <AddConnector forms={forms} /> }} open={open} />
        )}
      </Intro>
      <Listing
        label={t("list.title")}
        rows={state.error ? undefined : state.data?.connectors}
        state={state}
        reload={reload}
        empty={<Notice icon={IconPlug} title={t("list.empty")} why={t("list.emptyWhy")} />}
        columns={[
          {
            title: t("connector"),
            width: 30,
            cell: ({ name, vendorName }) => (
              <Captioned caption={vendorName}>
                <Text inherit fw={550}>
                  {name}
                </Text>
              </Captioned>
            ),
          },
          { title: t("status"), width: 19, cell: (row) => <OnOrOff {...row} /> },
          {
            title: t("list.lastReceived"),
            width: 20,
            cell: ({ webhookUrl, activity: { lastReceivedAt } }) =>
              lastReceivedAt ? <DateTime at={lastReceivedAt} /> : webhookUrl && t("list.never"),
          },
          { title: t("list.pending"), width: 11, cell: (row) => <Count connector={row} of="pending" /> },
          { title: t("list.failed"), width: 11, cell: (row) => <Count connector={row} of="failed" /> },
          ...(manages ? [{ title: t("actions"), width: 9, cell: menu }] : []),
        ]}
      />
      {dialog}
    </>
  );
}

function OnOrOff({ enabled, check, leadForms, activity: { pausedUntil } }: Connector) {
  const t = useStrings();
  const explain = useExplanation();
  const { dateTime } = useDates();
  return (
    <Stack gap={2}>
      <Badge color={enabled ? "teal" : "gray"}>{t(enabled ? "list.on" : "list.off")}</Badge>
      {enabled && check?.reason && (
        <Text size="xs" fw={550}>
          {explain(check.reason, check.detail)}
        </Text>
      )}
      {leadForms?.reason && <Text size="xs">{t("leadForms.unfetched", { count: leadForms.unfetched })}</Text>}
      {pausedUntil && (
        <Text size="xs" c="dimmed">
          {t("list.paused", { until: dateTime(pausedUntil) })}
        </Text>
      )}
    </Stack>
  );
}

function Count({ connector: { id, isDestination, activity }, of }: { connector: Connector; of: "pending" | "failed" }) {
  const t = useStrings();
  if (!isDestination) return null;
  if (activity[of] === 0) return "0";
  return (
    <TextLink to="/connectors/deliveries" search={{ connector: id, status: of.toUpperCase() }} underline="always">
      {t("number", { value: activity[of] })}
    </TextLink>
  );
}
