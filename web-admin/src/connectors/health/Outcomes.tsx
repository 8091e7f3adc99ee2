import { Badge, Text } from "@mantine/core";

import { Card } from "../../ui/Card.tsx";
import { DateTime } from "../../ui/DateTime.tsx";
import { RecordTable } from "../../ui/RecordTable.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { statusColors } from "../deliveries/delivery.tsx";
import { Captioned } from "../parts.tsx";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import { countOf, type Health } from "./queries.ts";

/** What became of the last week's deliveries. Each row leads to the deliveries of its status. */
export function Outcomes({ connectorId, health }: { connectorId: string; health: Health }) {
  const t = useStrings();
  const explain = useExplanation();
  const rows = health.outcomes.map((outcome) => ({
    ...outcome,
    id: [outcome.kind, outcome.status, outcome.reason].join(),
  }));
  const totals = t("health.totals", { delivered: countOf(health, "DELIVERED"), skipped: countOf(health, "SKIPPED") });

  if (rows.length === 0) {
    return (
      <Card title={t("health.sent")}>
        <Text size="sm">{t("health.nothingSent")}</Text>
      </Card>
    );
  }
  return (
    <Card title={t("health.sent")} why={totals} flush>
      <RecordTable
        label={t("health.sent")}
        rows={rows}
        columns={[
          {
            title: t("deliveries.kind"),
            width: 25,
            cell: ({ kind, status, lastAt }) => (
              <Captioned caption={<DateTime at={lastAt} />}>
                <TextLink to="/connectors/deliveries" search={{ connector: connectorId, status }}>
                  {t(`deliveries.kinds.${kind}`)}
                </TextLink>
              </Captioned>
            ),
          },
          {
            title: t("status"),
            width: 15,
            cell: ({ status }) => <Badge color={statusColors[status]}>{t(`deliveries.statuses.${status}`)}</Badge>,
          },
          { title: t("deliveries.reason"), width: 32, cell: ({ reason }) => reason && explain(reason, null) },
          { title: t("health.lastDay"), width: 14, cell: ({ lastDay }) => t("number", { value: lastDay }) },
          { title: t("health.lastWeek"), width: 14, cell: ({ lastWeek }) => t("number", { value: lastWeek }) },
        ]}
      />
    </Card>
  );
}
