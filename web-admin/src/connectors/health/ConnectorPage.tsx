import { Alert, Button, Group, Stack, Text, Title } from "@mantine/core";
import { useParams } from "@tanstack/react-router";

import { RowMenu } from "../../editing/actions.tsx";
import { useDialog } from "../../editing/dialogs.tsx";
import { useLiveQuery } from "../../graph/watching.ts";
import { useCan, useDates } from "../../session/viewer.ts";
import { Card } from "../../ui/Card.tsx";
import { DateTime } from "../../ui/DateTime.tsx";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { Failed, Loading, NotFound } from "../../ui/states.tsx";
import { useActions } from "../list/actions.tsx";
import { type Connector, ConnectorsQuery } from "../list/queries.ts";
import { Captioned } from "../parts.tsx";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import { Outcomes } from "./Outcomes.tsx";
import { ResumeDialog } from "./Resume.tsx";
import { stateColors, stateOf } from "./State.tsx";

/** Says whether one connector is working, and what it has sent and received. */
export function ConnectorPage() {
  const t = useStrings();
  const { connectorId } = useParams({ strict: false });
  const manages = useCan("connectors.settings.manage");
  const [{ data, error, fetching }, reload] = useLiveQuery({ query: ConnectorsQuery, variables: { manages } });
  const { open, dialog } = useDialog(reload);
  const actionsOf = useActions(data?.connectorForms ?? []);

  if (error) return <Failed error={error} retry={reload} />;
  if (!data) return <Loading />;
  const connector = data.connectors.find(({ id }) => id === connectorId);
  if (!connector) return <NotFound />;

  const { id, name, vendorName, history, health, isDestination, webhookUrl } = connector;
  const resume = () => {
    open(<ResumeDialog id={id} name={name} />);
  };
  return (
    <>
      <Group gap="xs" wrap="nowrap" align="flex-start">
        <Stack flex={1} miw={0} style={{ overflowWrap: "anywhere" }}>
          <Captioned caption={vendorName}>
            <Title order={2}>{name}</Title>
          </Captioned>
        </Stack>
        {manages && (
          <RowMenu name={name} history={history ?? []} actions={actionsOf(connector)} stale={fetching} open={open} />
        )}
      </Group>
      <Verdict connector={connector} resume={manages ? resume : undefined} />
      {isDestination && <Outcomes connectorId={id} health={health} />}
      {(!isDestination || webhookUrl) && <Received {...connector} />}
      {health.isPartial && (
        <Text size="sm" c="dimmed">
          {t("health.partial")}
        </Text>
      )}
      {dialog}
    </>
  );
}

function Verdict({ connector, resume }: { connector: Connector; resume?: () => void }) {
  const t = useStrings();
  const explain = useExplanation();
  const { dateTime } = useDates();
  const { reason, detail } = connector.health;
  const { pausedUntil } = connector.activity;
  const { leadForms } = connector;
  const state = stateOf(connector);
  return (
    <Alert role="status" color={stateColors[state]} title={t(`health.states.${state}`)}>
      <Stack gap="xs" align="flex-start">
        {connector.enabled && reason && (
          <Text inherit fw={550}>
            {explain(reason, detail)}
          </Text>
        )}
        <Text inherit>{t(`health.meanings.${state}`)}</Text>
        {state === "SKIPPING" && reason === "no_consent" && <Text inherit>{t("health.noConsent")}</Text>}
        {leadForms?.reason && <Text inherit>{t("leadForms.unfetched", { count: leadForms.unfetched })}</Text>}
        {pausedUntil && <Text inherit>{t("list.paused", { until: dateTime(pausedUntil) })}</Text>}
        {state === "STOPPED" && resume && <Button onClick={resume}>{t("health.resume")}</Button>}
      </Stack>
    </Alert>
  );
}

function Received({ health, activity: { lastReceivedAt } }: Connector) {
  const t = useStrings();
  return (
    <Card title={t("health.received")} why={t("health.receivedWhy")}>
      <Facts>
        <Fact label={t("health.lastDay")}>{t("number", { value: health.receivedLastDay })}</Fact>
        <Fact label={t("health.lastWeek")}>{t("number", { value: health.receivedLastWeek })}</Fact>
        <Fact label={t("list.lastReceived")}>
          {lastReceivedAt ? <DateTime at={lastReceivedAt} /> : t("list.never")}
        </Fact>
      </Facts>
    </Card>
  );
}
