import { Badge, Stack, Text } from "@mantine/core";

import { useDates } from "../../session/viewer.ts";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import type { Health } from "./queries.ts";

export const stateColors = {
  OFF: "gray",
  STOPPED: "red",
  FAILING: "red",
  SKIPPING: "orange",
  WORKING: "teal",
  IDLE: "gray",
};

interface Props {
  enabled: boolean;
  health: Health;
  activity: { pausedUntil: string | null };
  leadForms: { reason: string | null; unfetched: number } | null;
}

export const stateOf = ({ enabled, health }: Props) => (enabled ? health.state : "OFF");

/** Whether a connector is working and why not, in the room of a table's cell. */
export function State(connector: Props) {
  const t = useStrings();
  const explain = useExplanation();
  const { dateTime } = useDates();
  const { enabled, health, activity, leadForms } = connector;
  const state = stateOf(connector);
  return (
    <Stack gap={2}>
      <Badge color={stateColors[state]}>{t(`health.states.${state}`)}</Badge>
      {enabled && health.reason && (
        <Text size="xs" fw={550}>
          {explain(health.reason, health.detail)}
        </Text>
      )}
      {leadForms?.reason && <Text size="xs">{t("leadForms.unfetched", { count: leadForms.unfetched })}</Text>}
      {activity.pausedUntil && (
        <Text size="xs" c="dimmed">
          {t("list.paused", { until: dateTime(activity.pausedUntil) })}
        </Text>
      )}
    </Stack>
  );
}
