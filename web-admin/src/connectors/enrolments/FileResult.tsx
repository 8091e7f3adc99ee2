import { Badge, Group, Progress, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { useQuery } from "urql";

import { usePolling } from "../../graph/polling.ts";
import { Failed, Loading } from "../../ui/states.tsx";
import { useStrings } from "../strings.ts";
import { OutcomesQuery } from "./queries.ts";
import { Unapplied } from "./Unapplied.tsx";

const keptMilliseconds = 90 * 24 * 60 * 60 * 1000;

/** In the order in which they are shown. */
const colors = [
  ["ENROLLED", "teal"],
  ["CANCELLED", "indigo"],
  ["REPEATED", "gray"],
  ["DOUBTFUL", "orange"],
  ["UNMATCHED", "orange"],
  ["REFUSED", "red"],
  ["SKIPPED", "red"],
] as const;

/** Follows a stored file while its rows are matched, and then shows what became of them. */
export function FileResult({ id }: { id: string }) {
  const t = useStrings();
  const [openedAt] = useState(Date.now);
  const [{ data, error, fetching }, reload] = useQuery({ query: OutcomesQuery, variables: { id } });
  const file = data?.enrolmentFile;
  const counts = data?.enrolmentFileOutcomes ?? [];
  const done = counts.reduce((sum, { rows }) => sum + rows, 0);
  const isExpired = !!file && openedAt - Date.parse(file.createdAt) > keptMilliseconds;
  const isWaiting = !!file && !isExpired && (file.status === "READING" || done < file.accepted);
  usePolling(isWaiting, fetching, reload);

  if (error) return <Failed error={error} retry={reload} />;
  if (!file) return <Loading />;
  if (isExpired) return <Text size="sm">{t("enrolments.expired")}</Text>;

  const progress = t("enrolments.matching", { done, of: file.accepted });
  const rowsWith = (outcome: string) =>
    outcome === "SKIPPED" ? file.skipped : (counts.find((count) => count.outcome === outcome)?.rows ?? 0);
  return (
    <Stack>
      <div>
        <Text role="status" size="sm" fw={550} mb={6}>
          {progress}
        </Text>
        <Progress aria-label={progress} color="teal" value={file.accepted && (100 * done) / file.accepted} />
      </div>
      <Group gap="xs">
        {colors
          .filter(([outcome]) => rowsWith(outcome) > 0)
          .map(([outcome, color]) => (
            <Badge key={outcome} color={color} size="lg">
              {t(`enrolments.outcomes.${outcome}`)}: {t("number", { value: rowsWith(outcome) })}
            </Badge>
          ))}
      </Group>
      {!isWaiting && <Unapplied id={id} />}
    </Stack>
  );
}
