import { Alert, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconCoin, IconFileUpload } from "@tabler/icons-react";
import { useEffect, useState } from "react";

import { ActionButton } from "../../editing/actions.tsx";
import { useDialog } from "../../editing/dialogs.tsx";
import { usePolling } from "../../graph/polling.ts";
import { useLiveQuery } from "../../graph/watching.ts";
import { useFigures } from "../../i18n/figures.ts";
import { useCan } from "../../session/viewer.ts";
import { Card } from "../../ui/Card.tsx";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { useQuestion } from "../question.ts";
import { EntryDialog } from "./EntryDialog.tsx";
import { FileDialog } from "./FileDialog.tsx";
import { SpendQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";
import { Campaigns, Loads } from "./tables.tsx";

/** How long after a dialog closes the page goes on reading, since a change reaches the reports by the broker. */
const settleTime = 3500;

export function SpendPage() {
  const t = useStrings();
  const { money } = useFigures();
  const manages = useCan("reports.spend.manage");
  const { from, to } = useQuestion().period;
  const [{ data, error, fetching }, reload] = useLiveQuery({ query: SpendQuery, variables: { from, to } });

  const [awaited, setAwaited] = useState<string>();
  const isArriving = awaited !== undefined && !data?.spendLoads.some(({ id }) => id === awaited);
  const [isSettling, setSettling] = useState(false);
  const { open, dialog } = useDialog(() => {
    setSettling(true);
    reload();
  });
  usePolling(isArriving || isSettling, fetching, reload);
  useEffect(() => {
    if (!isSettling || isArriving) return;
    const timer = setTimeout(setSettling, settleTime, false);
    return () => {
      clearTimeout(timer);
    };
  }, [isSettling, isArriving]);

  if (!data) return error ? <Failed error={error} retry={reload} /> : <Loading />;
  const { spend, spendLoads } = data;
  const hasUnmatched = spend.unmatched !== "0.00";
  const buttons = manages && (
    <Group gap="xs">
      <ActionButton
        variant="default"
        size="xs"
        open={open}
        action={{ label: t("enter"), dialog: <EntryDialog known={spend} onSent={setAwaited} /> }}
      />
      <ActionButton
        size="xs"
        leftSection={<IconFileUpload size={14} aria-hidden />}
        open={open}
        action={{ label: t("loadFile"), dialog: <FileDialog known={spend} onSent={setAwaited} /> }}
      />
    </Group>
  );

  return (
    <Stack>
      <Card title={t("campaigns")} why={t("why")} action={buttons} flush>
        {isArriving && (
          <Text role="status" size="sm" px="md" pb="sm">
            {t("arriving")}
          </Text>
        )}
        {spend.campaigns.length === 0 ? (
          <Notice icon={IconCoin} title={t("none")} why={t("noneWhy")} />
        ) : (
          <>
            <Stack px="md" pb="md" gap="sm">
              <Facts>
                <Fact label={t("total")}>
                  <strong>{money(spend.total)}</strong>
                </Fact>
                <Fact label={t("unmatched")}>{money(spend.unmatched)}</Fact>
              </Facts>
              {hasUnmatched && (
                <Alert color="orange" role="note" py="xs" icon={<IconAlertTriangle aria-hidden />}>
                  {t("unmatchedWhy")}
                </Alert>
              )}
            </Stack>
            <Campaigns spend={spend} open={open} />
          </>
        )}
      </Card>
      {spendLoads.length > 0 && (
        <Card title={t("loads")} why={t("loadsWhy")} flush>
          <Loads loads={spendLoads} />
        </Card>
      )}
      {dialog}
    </Stack>
  );
}
