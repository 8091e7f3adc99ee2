import { NativeSelect, TextInput } from "@mantine/core";
import { useState } from "react";
import { useQuery } from "urql";

import { comparisons, isValid, presets } from "./period.ts";
import { ChoicesQuery, ValuesQuery } from "./queries.ts";
import { useQuestion } from "./question.ts";
import { useStrings } from "./strings.ts";

interface ChoiceProps {
  label: string;
  value: string | undefined;
  options: { value: string; label: string }[];
  onChange: (value: string) => void;
}

/** Shows what the address asks for even when it is not among the options, so that no filter is hidden. */
function Choice({ label, value = "", options, onChange }: ChoiceProps) {
  const data = options.some((option) => option.value === value) ? options : [...options, plain(value)];
  return (
    <NativeSelect
      size="xs"
      label={label}
      value={value}
      data={data}
      onChange={({ target }) => {
        onChange(target.value);
      }}
    />
  );
}

function plain(value: string) {
  return { value, label: value };
}

/** Keeps what is being typed, which is not yet a day. */
function DayInput({ label, value, onChange }: Omit<ChoiceProps, "options">) {
  const [draft, setDraft] = useState<string>();
  return (
    <TextInput
      type="date"
      size="xs"
      label={label}
      value={draft ?? value}
      onChange={({ target }) => {
        setDraft(target.value);
        if (target.value) onChange(target.value);
      }}
      onBlur={() => {
        setDraft(undefined);
      }}
    />
  );
}

export function ScopeFilters({ withProperty }: { withProperty: boolean }) {
  const t = useStrings();
  const { search, period, ask } = useQuestion();
  const [{ data }] = useQuery({ query: ChoicesQuery });
  const properties = data?.reportChoices.properties.map(({ id, name }) => ({ value: id, label: name })) ?? [];

  return (
    <>
      <Choice
        label={t("filters.period")}
        value={period.preset ? `${period.preset}d` : ""}
        options={[
          ...presets.map((days) => ({ value: `${days}d`, label: t("filters.last", { days }) })),
          { value: "", label: t("filters.chosen") },
        ]}
        onChange={(preset) => {
          ask({ period: preset, from: preset ? "" : period.from, to: preset ? "" : period.to });
        }}
      />
      {!period.preset && (
        <>
          <DayInput
            label={t("filters.from")}
            value={period.from}
            onChange={(from) => {
              ask({ from });
            }}
          />
          <DayInput
            label={t("filters.to")}
            value={period.to}
            onChange={(to) => {
              ask({ to });
            }}
          />
        </>
      )}
      {withProperty && (
        <Choice
          label={t("filters.property")}
          value={search.property}
          options={[{ value: "", label: t("filters.allProperties") }, ...properties]}
          onChange={(property) => {
            ask({ property });
          }}
        />
      )}
    </>
  );
}

export function FunnelFilters() {
  const t = useStrings();
  const { search, period, scope, touch, comparison, ask } = useQuestion();
  const [choices] = useQuery({ query: ChoicesQuery });
  const [{ data }] = useQuery({
    query: ValuesQuery,
    variables: { ...scope, fieldKey: search.field },
    pause: !search.field || !isValid(period),
  });
  const values = data?.funnel.rows.flatMap(({ value }) => (value ? [value] : [])) ?? [];

  return (
    <>
      <Choice
        label={t("filters.compare")}
        value={comparison}
        options={[
          { value: "", label: t("filters.noComparison") },
          ...comparisons.map((value) => ({ value, label: t(`filters.${value}`) })),
        ]}
        onChange={(compare) => {
          ask({ compare });
        }}
      />
      <Choice
        label={t("filters.field")}
        value={search.field}
        options={[
          { value: "", label: t("filters.noField") },
          ...(choices.data?.reportChoices.fieldKeys.map(plain) ?? []),
        ]}
        onChange={(field) => {
          ask({ field, value: "" });
        }}
      />
      {search.field && (
        <Choice
          label={t("filters.value")}
          value={search.value}
          options={[
            { value: "", label: t("filters.anyValue") },
            ...values.toSorted((a, b) => a.localeCompare(b)).map(plain),
          ]}
          onChange={(value) => {
            ask({ value });
          }}
        />
      )}
      <Choice
        label={t("filters.touch")}
        value={touch.toLowerCase()}
        options={[
          { value: "last", label: t("filters.LAST") },
          { value: "first", label: t("filters.FIRST") },
        ]}
        onChange={(chosen) => {
          ask({ touch: chosen });
        }}
      />
    </>
  );
}
