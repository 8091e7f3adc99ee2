import { Alert, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";

import { FormDialog } from "../../editing/dialogs.tsx";
import { useDates } from "../../session/viewer.ts";
import { useExplanation } from "../reasons.ts";
import { useStrings } from "../strings.ts";
import { BackfillLeads, useLiveConnector } from "./queries.ts";

/** Fetches a connector's old leads, from up to `maxDays` ago. */
export function BackfillDialog({ id, maxDays }: { id: string; maxDays: number }) {
  const t = useStrings();
  const [days, setDays] = useInputState(String(maxDays));
  return (
    <FormDialog
      title={t("leadForms.backfill")}
      action={t("leadForms.fetch")}
      send={(client) => client.mutation(BackfillLeads, { id, days: Number(days) })}
      outcome={() => <Progress id={id} />}
    >
      <Text size="sm">{t("leadForms.backfillWhy")}</Text>
      <Progress id={id} />
      <TextInput
        type="number"
        label={t("leadForms.days")}
        description={t("leadForms.daysWhy", { days: maxDays })}
        min={1}
        max={maxDays}
        required
        withAsterisk={false}
        value={days}
        onChange={setDays}
      />
    </FormDialog>
  );
}

function Progress({ id }: { id: string }) {
  const t = useStrings();
  const explain = useExplanation();
  const { dateTime } = useDates();
  const backfill = useLiveConnector(id)?.leadForms?.backfill;
  if (!backfill) return null;

  const { since, finishedAt, found, added, reason, detail } = backfill;
  const title = t(finishedAt ? "leadForms.finished" : "leadForms.running", { since: dateTime(since) });
  return (
    <Alert role="status" color={reason ? "orange" : "teal"} title={title}>
      {t("leadForms.counts", { found, added })} {reason && t("leadForms.retrying", { why: explain(reason, detail) })}
    </Alert>
  );
}
