import { Button, Group, Progress, Text } from "@mantine/core";
import { useQuery } from "urql";

import { usePolling } from "../../graph/polling.ts";
import { Card } from "../../ui/Card.tsx";
import { useStrings } from "../strings.ts";
import { Problems, Refusal } from "./problems.tsx";
import { ImportQuery } from "./queries.ts";
import type { Answer, Result } from "./upload.ts";

export interface Run {
  id: string;
  fileName: string;
  /** Undefined while the upload is open. */
  answer?: Answer<Result>;
}

interface Props {
  run: Run;
  /** The workbook's sheets of leads that have not been imported yet. */
  sheetsLeft: string[];
  reviewSheet: (name: string) => void;
  close: () => void;
}

/** Follows an import while its rows are stored, and then while they find their people. */
export function Running({ run: { id, fileName, answer }, sheetsLeft, reviewSheet, close }: Props) {
  const t = useStrings();
  const [{ data, fetching }, reload] = useQuery({ query: ImportQuery, variables: { id } });
  const { status, total = 0, accepted = 0, repeated = 0, skipped = 0, matched = 0 } = data?.import ?? {};
  const stored = status === "STORED";
  usePolling(!answer?.failure && !(stored && matched >= accepted), fetching, reload);

  const [done, of] = stored ? [matched, accepted] : [accepted + repeated + skipped, total];
  const progress = status ? t(stored ? "imports.matching" : "imports.storing", { done, of }) : t("imports.sending");
  const finished = sheetsLeft.length > 0 ? "imports.sheetStored" : "imports.stored";
  const stage = answer?.failure ? "imports.stopped" : answer ? finished : "imports.keepOpen";
  const completed = answer?.data?.completed ?? 0;
  return (
    <Card
      title={fileName}
      why={t(stage)}
      action={
        answer && (
          <Button variant="default" onClick={close}>
            {t("editing:close")}
          </Button>
        )
      }
    >
      {answer?.failure && <Refusal {...answer.failure} />}
      {stored && <Text size="sm">{t("imports.counts", { accepted, repeated, skipped })}</Text>}
      {completed > 0 && <Text size="sm">{t("imports.completed", { count: completed })}</Text>}
      {sheetsLeft.length > 0 && (
        <Group gap="xs">
          {sheetsLeft.map((name) => (
            <Button
              key={name}
              onClick={() => {
                reviewSheet(name);
              }}
            >
              {t("imports.reviewSheet", { name })}
            </Button>
          ))}
        </Group>
      )}
      {!answer?.failure && !(stored && accepted === 0) && (
        <div>
          <Text role="status" size="sm" fw={550} mb={6}>
            {progress}
          </Text>
          <Progress aria-label={progress} color={stored ? "teal" : undefined} value={of && (100 * done) / of} />
        </div>
      )}
      {answer?.data && <Problems problems={answer.data.problems} />}
    </Card>
  );
}
