import { Button, CopyButton, Group, TextInput, type TextInputProps } from "@mantine/core";

import { useStrings } from "./strings.ts";

export function NameField(props: Pick<TextInputProps, "value" | "onChange">) {
  const t = useStrings();
  return (
    <TextInput
      label={t("name")}
      required
      withAsterisk={false}
      maxLength={120}
      autoComplete="off"
      data-autofocus
      {...props}
    />
  );
}

export function CopyField({ label, value }: { label: string; value: string }) {
  const t = useStrings();
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <TextInput
        label={label}
        value={value}
        readOnly
        flex={1}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: "0.75rem" } }}
        onFocus={({ target }) => {
          target.select();
        }}
      />
      <CopyButton value={value}>
        {({ copied, copy }) => (
          <Button variant="default" aria-label={copied ? undefined : t("copyNamed", { what: label })} onClick={copy}>
            {t(copied ? "copied" : "copy")}
          </Button>
        )}
      </CopyButton>
    </Group>
  );
}
