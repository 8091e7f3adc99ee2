import { Alert, Stack, Text } from "@mantine/core";

import { CopyField } from "../../editing/fields.tsx";
import { useStrings } from "../strings.ts";
import { useLocalized } from "./localized.ts";
import type { Form } from "./queries.ts";

interface Props {
  form: Form;
  webhookUrl: string | null;
  /** The secret that Cortex has just made, if it made one. */
  signingSecret?: string | null;
}

/** What to enter in the outside system. */
export function Handover({ form, webhookUrl, signingSecret }: Props) {
  const t = useStrings();
  const localized = useLocalized();
  const generated = form.fields.find((field) => field.isGenerated);
  return (
    <Stack>
      {form.webhookHelp && <Text size="sm">{localized(form.webhookHelp)}</Text>}
      {webhookUrl && <CopyField label={t("form.webhook")} value={webhookUrl} />}
      {generated && signingSecret && (
        <>
          <CopyField label={localized(generated.label)} value={signingSecret} />
          <Alert role="note" color="orange">
            {t("form.once", { vendor: form.name })}
          </Alert>
        </>
      )}
    </Stack>
  );
}
