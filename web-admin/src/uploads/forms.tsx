import { Checkbox, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";

import { FormDialog } from "../editing/dialogs.tsx";
import { megabyte, secondsIn, type TimeUnit, unitOf } from "../i18n/figures.ts";
import { type Context, type EditorRole, type lifetimes, type Policy, SetContext, SetPolicy } from "./queries.ts";
import { useStrings } from "./strings.ts";

export function ContextForm({ roles, context }: { roles: EditorRole[]; context?: Context }) {
  const t = useStrings();
  const [key, setKey] = useInputState(context?.key ?? "");
  const [editorRoleIds, setEditors] = useState(
    roles.map(({ id }) => id).filter((id) => context?.editorRoleIds.includes(id)),
  );
  return (
    <FormDialog
      title={context ? t("editing:editNamed", { name: context.key }) : t("contexts.create")}
      send={(client) => client.mutation(SetContext, { version: context?.version ?? 0, input: { key, editorRoleIds } })}
    >
      {!context && (
        <TextInput
          label={t("contexts.key")}
          description={t("contexts.keyWhy")}
          required
          withAsterisk={false}
          autoComplete="off"
          data-autofocus
          value={key}
          onChange={setKey}
        />
      )}
      <Checkbox.Group
        label={t("contexts.editors")}
        description={t("contexts.editorsWhy")}
        value={editorRoleIds}
        onChange={setEditors}
      >
        <Stack gap="xs" mt="xs">
          {roles.map(({ id, name }) => (
            <Checkbox key={id} value={id} label={name} />
          ))}
        </Stack>
      </Checkbox.Group>
    </FormDialog>
  );
}

/** The fields of one lifetime, a number and its unit, and the seconds that they come to. */
function useLifetime(name: (typeof lifetimes)[number], initial: number) {
  const t = useStrings();
  const [unit, setUnit] = useState(unitOf(initial));
  const [count, setCount] = useInputState(String(initial / secondsIn[unit]));
  const units = new Set<TimeUnit>(["minute", "hour", "day", unitOf(initial)]);
  const fields = (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <TextInput
        label={t(`lifetimes.${name}`)}
        description={t(`lifetimesWhy.${name}`)}
        type="number"
        min={1}
        max={((name === "pendingTtlSeconds" ? 90 : 7) * secondsIn.day) / secondsIn[unit]}
        required
        withAsterisk={false}
        flex={1}
        value={count}
        onChange={setCount}
      />
      <NativeSelect
        aria-label={t("policies.unit", { of: t(`lifetimes.${name}`) })}
        data={[...units].map((value) => ({ value, label: t(`units.${value}`) }))}
        value={unit}
        onChange={({ target }) => {
          setUnit(target.value as TimeUnit);
        }}
      />
    </Group>
  );
  return { fields, seconds: Number(count) * secondsIn[unit] };
}

export function PolicyForm({ context, policy }: { context: string; policy?: Policy }) {
  const t = useStrings();
  const [contentType, setContentType] = useInputState(policy?.contentType ?? "");
  const [size, setSize] = useInputState(String(policy ? policy.maxBytes / megabyte : 10));
  const upload = useLifetime("uploadTtlSeconds", policy?.uploadTtlSeconds ?? 15 * secondsIn.minute);
  const download = useLifetime("downloadTtlSeconds", policy?.downloadTtlSeconds ?? 5 * secondsIn.minute);
  const pending = useLifetime("pendingTtlSeconds", policy?.pendingTtlSeconds ?? secondsIn.day);
  const input = {
    context,
    contentType,
    maxBytes: Math.round(Number(size) * megabyte),
    uploadTtlSeconds: upload.seconds,
    downloadTtlSeconds: download.seconds,
    pendingTtlSeconds: pending.seconds,
    enabled: policy?.enabled ?? true,
  };
  return (
    <FormDialog
      title={policy ? t("editing:editNamed", { name: policy.contentType }) : t("policies.create")}
      send={(client) => client.mutation(SetPolicy, { version: policy?.version ?? 0, input })}
    >
      {!policy && (
        <TextInput
          label={t("policies.contentType")}
          placeholder="application/pdf"
          required
          withAsterisk={false}
          data-autofocus
          value={contentType}
          onChange={setContentType}
        />
      )}
      <TextInput
        label={t("policies.size")}
        description={t("policies.sizeWhy")}
        type="number"
        step="any"
        min={0}
        max={(2 ** 31 - 1) / megabyte}
        required
        withAsterisk={false}
        value={size}
        onChange={setSize}
      />
      {upload.fields}
      {download.fields}
      {pending.fields}
    </FormDialog>
  );
}

/** Disables a policy that is enabled, and the reverse. */
export function SwitchForm({ policy }: { policy: Policy }) {
  const t = useStrings();
  const { context, contentType, maxBytes, uploadTtlSeconds, downloadTtlSeconds, pendingTtlSeconds, enabled, version } =
    policy;
  const input = {
    context,
    contentType,
    maxBytes,
    uploadTtlSeconds,
    downloadTtlSeconds,
    pendingTtlSeconds,
    enabled: !enabled,
  };
  const verb = enabled ? "disable" : "enable";
  return (
    <FormDialog
      title={contentType}
      action={t(`policies.${verb}`)}
      danger={enabled}
      send={(client) => client.mutation(SetPolicy, { version, input })}
    >
      {t(`policies.${verb}Why`, { key: context })}
    </FormDialog>
  );
}
