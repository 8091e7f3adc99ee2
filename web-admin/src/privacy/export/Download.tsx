import { Alert, Button, Loader, Progress, Text } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { useClient } from "urql";

import { useRefusalText } from "../../refusals/refusal.ts";
import { saveFile } from "../../ui/save.ts";
import { useStrings } from "../strings.ts";
import { type Outcome, readExport } from "./parts.ts";

/** Saves an export once all of it has come. Leaving stops the reading, and drops what was read. */
export function Download({ id }: { id: string }) {
  const t = useStrings();
  const client = useClient();
  const refusalText = useRefusalText();
  const [attempt, setAttempt] = useState(0);
  const [share, setShare] = useState(0);
  const [outcome, setOutcome] = useState<Outcome>();

  useEffect(() => {
    const reading = new AbortController();
    void readExport(client, id, reading.signal, setShare).then((read) => {
      if (!read || reading.signal.aborted) return;
      if ("texts" in read) saveFile(`leads-${id}.csv`, "text/csv;charset=utf-8", read.texts);
      setOutcome(read);
    });
    return () => {
      reading.abort();
    };
  }, [client, id, attempt]);

  function retry() {
    setOutcome(undefined);
    setShare(0);
    setAttempt(attempt + 1);
  }

  if (!outcome) {
    return (
      <Alert role="status" icon={<Loader size="xs" />} title={t(share ? "export.reading" : "export.listing")}>
        {t("export.keepOpen")}
        <Progress mt="sm" value={Math.round(share * 100)} aria-label={t("export.reading")} />
      </Alert>
    );
  }
  if ("texts" in outcome) {
    return (
      <Alert color="teal" icon={<IconCheck aria-hidden />} title={t("export.saved")}>
        {t("export.savedWhy", { people: outcome.people })}
        {outcome.leftOut > 0 && (
          <Text inherit mt="xs">
            {t("export.leftOut", { leftOut: outcome.leftOut })}
          </Text>
        )}
      </Alert>
    );
  }
  return (
    <Alert color="red" title={t("export.failed")}>
      {"refusal" in outcome ? outcome.refusal : refusalText(outcome.error)}
      {"error" in outcome && (
        <Button display="block" mt="sm" size="xs" variant="default" onClick={retry}>
          {t("export.retry")}
        </Button>
      )}
    </Alert>
  );
}
