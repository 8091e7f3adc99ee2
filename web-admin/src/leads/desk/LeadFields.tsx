import { Divider, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useQuery } from "urql";

import { Refused } from "../../editing/Refused.tsx";
import { answers, type Draft, type Kind, sources } from "./draft.ts";
import { FieldsQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";

const columns = { base: 1, sm: 3 };

interface Props {
  draft: Draft;
  /** The kind of value that the server has refused, if any. */
  refusedKind: string | undefined;
  change: (changed: Partial<Draft>) => void;
}

export function LeadFields({ draft, refusedKind, change }: Props) {
  const t = useStrings();
  const [catalogue] = useQuery({ query: FieldsQuery });

  const personal = (kind: Kind, placeholder?: string) => (
    <TextInput
      label={t(`kinds.${kind}`)}
      placeholder={placeholder}
      required={kind === "name" && !draft.person.social_name}
      data-autofocus={kind === "name" || undefined}
      autoComplete="off"
      maxLength={255}
      error={kind === refusedKind}
      value={draft.person[kind] ?? ""}
      onChange={({ target }) => {
        change({ person: { ...draft.person, [kind]: target.value } });
      }}
    />
  );
  const consent = (part: "analyticsConsent" | "adsConsent") => (
    <NativeSelect
      label={t(part)}
      data={answers.map((value) => ({ value, label: t(`answers.${value}`) }))}
      value={draft[part]}
      onChange={({ target }) => {
        change({ [part]: answers.find((answer) => answer === target.value) });
      }}
    />
  );

  return (
    <>
      <SimpleGrid cols={columns} verticalSpacing="xs">
        {personal("name")}
        {personal("phone", "(41) 98888-0000")}
        {personal("email")}
        {personal("social_name")}
        {personal("cpf")}
        {personal("birth_date", t("dateFormat"))}
        {personal("passport")}
        {draft.person.passport && personal("passport_country", "PT")}
      </SimpleGrid>
      <Divider />
      <SimpleGrid cols={columns} verticalSpacing="xs">
        {personal("guardian_name")}
        {personal("guardian_phone")}
        {personal("guardian_email")}
      </SimpleGrid>
      <Divider />
      <SimpleGrid cols={columns} verticalSpacing="xs">
        <NativeSelect
          label={t("source")}
          data={sources.map((value) => ({ value, label: t(`sources.${value}`) }))}
          value={draft.source}
          onChange={({ target }) => {
            change({ source: sources.find((source) => source === target.value) });
          }}
        />
        {consent("analyticsConsent")}
        {consent("adsConsent")}
        {catalogue.data?.newLeadFields.map(({ key, label }) => (
          <TextInput
            key={key}
            label={label}
            maxLength={255}
            error={key === refusedKind}
            value={draft.fields[key] ?? ""}
            onChange={({ target }) => {
              change({ fields: { ...draft.fields, [key]: target.value } });
            }}
          />
        ))}
      </SimpleGrid>
      <Refused error={catalogue.error} />
    </>
  );
}
