import { Badge } from "@mantine/core";

import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { useDates } from "../../session/viewer.ts";
import { Captioned } from "../parts.tsx";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";

export const DeliveryFields = graphql(`
  fragment DeliveryFields on Delivery {
    id
    connectorId
    kind
    submissionId
    status
    reason
    detail
    attempts
    createdAt
    nextAttemptAt
  }
`);

export type Delivery = ResultOf<typeof DeliveryFields>;

export const statusColors = { PENDING: "indigo", DELIVERED: "teal", SKIPPED: "gray", FAILED: "red" };

export const statuses = Object.keys(statusColors) as Delivery["status"][];

export function Status({ status, attempts }: Delivery) {
  const t = useStrings();
  return (
    <Captioned caption={attempts > 0 && t("deliveries.attempts", { count: attempts })}>
      <Badge color={statusColors[status]}>{t(`deliveries.statuses.${status}`)}</Badge>
    </Captioned>
  );
}

/** Why it has not been delivered, and when it is tried next. */
export function Reason({ reason, detail, nextAttemptAt }: Delivery) {
  const t = useStrings();
  const explain = useExplanation();
  const { dateTime } = useDates();
  if (!reason && !nextAttemptAt) return null;
  return (
    <Captioned caption={nextAttemptAt && t("deliveries.next", { when: dateTime(nextAttemptAt) })}>
      {reason && explain(reason, detail)}
    </Captioned>
  );
}
