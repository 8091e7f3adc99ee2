import { Group, TextInput, type TextInputProps } from "@mantine/core";
import { useId } from "react";

import type { Spending } from "./queries.ts";
import { useStrings } from "./strings.ts";

export interface LoadDialogProps {
  /** The period on screen, whose sources, accounts and campaigns are suggested. */
  known: Spending;
  /** Takes the id of the load. */
  onSent: (id: string) => void;
}

interface FieldProps extends Omit<TextInputProps, "onChange"> {
  onChange: (value: string) => void;
  suggestions?: (string | null)[];
}

/** A line of text, with the browser's own list of suggestions. */
export function Field({ suggestions, onChange, ...input }: FieldProps) {
  const listId = useId();
  const offered = new Set(suggestions?.filter((suggestion) => suggestion !== null));
  return (
    <>
      <TextInput
        list={offered.size > 0 ? listId : undefined}
        autoComplete="off"
        withAsterisk={false}
        onChange={({ target }) => {
          onChange(target.value);
        }}
        {...input}
      />
      {offered.size > 0 && (
        <datalist id={listId}>
          {[...offered].map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>
  );
}

interface KnownFieldProps {
  known: Spending;
  value: string;
  onChange: (value: string) => void;
}

export function SourceField({ known, ...field }: KnownFieldProps) {
  const t = useStrings();
  const suggestions = ["meta", "google", ...known.campaigns.map(({ source }) => source)];
  return <Field label={t("source")} description={t("sourceWhy")} required suggestions={suggestions} {...field} />;
}

export function AccountField({ known, ...field }: KnownFieldProps) {
  const t = useStrings();
  const suggestions = known.campaigns.map(({ accountName, accountId }) => accountName ?? accountId);
  return <Field label={t("account")} description={t("accountWhy")} suggestions={suggestions} {...field} />;
}

interface Days {
  from: string;
  to: string;
}

export function DayFields({ from, to, onChange }: Days & { onChange: (days: Days) => void }) {
  const t = useStrings();
  return (
    <Group grow gap="xs">
      <Field
        type="date"
        label={t("from")}
        required
        value={from}
        onChange={(day) => {
          onChange({ from: day, to });
        }}
      />
      <Field
        type="date"
        label={t("to")}
        required
        min={from}
        value={to}
        onChange={(day) => {
          onChange({ from, to: day });
        }}
      />
    </Group>
  );
}
