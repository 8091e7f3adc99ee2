import { Alert, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useState } from "react";

import { useCan } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { usePairValues } from "../attributes.ts";
import { CompareButton } from "../CompareButton.tsx";
import { Clues, Confidence, Ruling, Signal } from "../evidence.tsx";
import type { Candidate } from "../queries.ts";
import { useStrings } from "../strings.ts";
import { Comparison } from "./Comparison.tsx";
import { DecisionDialog } from "./DecisionDialog.tsx";
import { Key, moveKeys, type Shortcut } from "./keys.tsx";

interface Props {
  candidate: Candidate;
  incomplete: boolean;
  fetching: boolean;
  refresh: () => void;
  move: (by: number) => void;
}

/** One pair. What is revealed of it is dropped when another is selected. */
export function Review({ candidate, incomplete, fetching, refresh, move }: Props) {
  const t = useStrings();
  const pair = usePairValues(candidate.a.id, candidate.b.id);
  const [action, setAction] = useState<"approve" | "reject">();
  const decidable = useCan("leads.merges.decide") && candidate.status === "PENDING";
  const merged = candidate.status === "MERGED";
  const vetoed = [...new Set(candidate.vetoes.map(({ kind }) => t(`kinds.${kind}`)))].join(", ");
  // A name that failed to load is null too.
  const oneIsUnnamed = !incomplete && (candidate.a.displayName === null) !== (candidate.b.displayName === null);

  const start = (chosen: typeof action) => () => {
    if (decidable) setAction(chosen);
  };
  const keys: Shortcut[] = [
    ...moveKeys(move),
    ["C", () => merged || pair.reveal?.()],
    ["A", start("approve")],
    ["R", start("reject")],
  ];
  useHotkeys(action || fetching ? [] : keys);

  return (
    <Paper component="section" aria-label={t("queue.pair")} p="lg">
      <Stack>
        <div>
          <Title order={2}>
            <Signal {...candidate} />
          </Title>
          <Text size="xs" c="dimmed" mt={2}>
            <Confidence {...candidate} /> · <DateTime at={candidate.createdAt} />
          </Text>
        </div>
        {candidate.clues.length > 0 && (
          <Group gap="xs">
            <Clues clues={candidate.clues} />
          </Group>
        )}
        {vetoed && (
          <Alert role="note" color="orange" p="sm" icon={<IconAlertTriangle aria-hidden />}>
            {t("queue.vetoed", { kinds: vetoed })}
          </Alert>
        )}
        {candidate.status === "PENDING" && candidate.signal === "shared_contact" && oneIsUnnamed && (
          <Alert role="note" p="sm">
            {t("queue.unnamed")}
          </Alert>
        )}
        <Comparison candidate={candidate} values={pair.values} incomplete={incomplete} />
        {!merged && <CompareButton pair={pair} hint={<Key name="C" />} />}
        {candidate.ruling && <Ruling ruling={candidate.ruling} />}
        {merged && (
          <Text size="xs" c="dimmed">
            {t("queue.toUndo")}
          </Text>
        )}
        {decidable && (
          <Group justify="flex-end" gap="xs">
            <Button
              variant="default"
              aria-keyshortcuts="R"
              rightSection={<Key name="R" />}
              disabled={fetching}
              onClick={start("reject")}
            >
              {t("reject.open")}
            </Button>
            <Button
              aria-keyshortcuts="A"
              rightSection={<Key name="A" />}
              disabled={fetching}
              onClick={start("approve")}
            >
              {t("approve.open")}
            </Button>
          </Group>
        )}
      </Stack>
      {action && (
        <DecisionDialog
          {...{ action, candidate, pair, refresh }}
          close={() => {
            setAction(undefined);
          }}
        />
      )}
    </Paper>
  );
}
