import { Alert, Checkbox, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ChangeEvent, useState } from "react";

import { FormDialog } from "../../editing/dialogs.tsx";
import { CopyField, NameField } from "../../editing/fields.tsx";
import type { ResultOf } from "../../graph/graphql.ts";
import { isKnown } from "../../i18n/setup.ts";
import { useDates } from "../../session/viewer.ts";
import { en } from "../en.ts";
import { useStrings } from "../strings.ts";
import type { Kind } from "./kinds.ts";
import { type Connector, CreateConnector, type Form, UpdateConnector } from "./queries.ts";

type Saved = ResultOf<typeof CreateConnector>;

/** Cortex makes this one itself when it is given empty. */
const signingSecret = "signing_secret";

export function ConnectorForm({ form, connector }: { form: Form; connector?: Connector }) {
  const t = useStrings();
  const { dateTime } = useDates();
  const { kind } = form;
  const [name, setName] = useInputState(connector?.name ?? t(`kinds.${kind}.name`));
  const [values, setValues] = useState(Object.fromEntries(connector?.settings?.map((s) => [s.key, s.value]) ?? []));
  const [renew, setRenew] = useInputState(false);

  const filled = (keys: string[]) =>
    keys.map((key) => ({ key, value: values[key]?.trim() ?? "" })).filter(({ value }) => value);
  const input = {
    name,
    enabled: connector?.enabled ?? true,
    settings: filled([...form.settings, ...form.optionalSettings]),
    secrets: renew ? [{ key: signingSecret, value: "" }] : filled(form.secrets),
  };

  function field(key: string) {
    const hint = `${kind}_${key}`;
    return {
      label: isKnown(en.fields, key) ? t(`fields.${key}`) : key,
      description: isKnown(en.hints, hint) && t(`hints.${hint}`),
      value: values[key] ?? "",
      withAsterisk: false,
      spellCheck: false,
      autoCapitalize: "none",
      onChange: ({ target }: ChangeEvent<HTMLInputElement>) => {
        setValues({ ...values, [key]: target.value });
      },
    };
  }

  const handsOver = connector ? renew : isKnown(en.webhooks, kind);
  return (
    <FormDialog<Saved>
      title={
        connector
          ? t("editing:editNamed", { name: connector.name })
          : t("form.connect", { kind: t(`kinds.${kind}.name`) })
      }
      size="lg"
      send={(client) =>
        connector
          ? client.mutation(UpdateConnector, { id: connector.id, version: connector.version, input })
          : client.mutation(CreateConnector, { kind, input })
      }
      outcome={handsOver ? ({ saved }) => <Handover kind={kind} {...saved} /> : undefined}
    >
      <NameField value={name} onChange={setName} />
      {[...form.settings, ...form.optionalSettings].map((key) => (
        <TextInput key={key} {...field(key)} autoComplete="off" required={form.settings.includes(key)} />
      ))}
      {form.secrets.map((key) => (
        <TextInput
          key={key}
          {...field(key)}
          type="password"
          autoComplete="new-password"
          disabled={renew}
          required={!connector && key !== signingSecret}
          placeholder={connector ? t("form.keep") : key === signingSecret ? t("form.generated") : undefined}
        />
      ))}
      {connector && form.secrets.includes(signingSecret) && (
        <Checkbox radius="sm" label={t("form.renew")} checked={renew} onChange={setRenew} />
      )}
      <Text size="xs" c="dimmed">
        {t("form.sealed")} {connector && t("form.secretsSet", { when: dateTime(connector.secretsSetAt) })}
      </Text>
    </FormDialog>
  );
}

/** What to enter in the outside system. */
export function Handover({ kind, webhookUrl, signingSecret }: Saved["saved"] & { kind: Kind }) {
  const t = useStrings();
  return (
    <Stack>
      {isKnown(en.webhooks, kind) && <Text size="sm">{t(`webhooks.${kind}`)}</Text>}
      {webhookUrl && <CopyField label={t("form.webhook")} value={webhookUrl} />}
      {signingSecret && (
        <>
          <CopyField label={t("fields.signing_secret")} value={signingSecret} />
          <Alert role="note" color="orange">
            {t("form.once")}
          </Alert>
        </>
      )}
    </Stack>
  );
}
