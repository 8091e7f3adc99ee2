import { Fieldset, SimpleGrid, Text } from "@mantine/core";

import { KeyField } from "../KeyField.tsx";
import { useStrings } from "../strings.ts";
import type { Check } from "./queries.ts";

interface Props {
  label: string;
  description: string;
  /** The fields that the account had when it was last checked. */
  offered: Check["fields"];
  /** A JSON object, from the keys of those fields to business keys, or nothing. */
  value: string;
  onChange: (value: string) => void;
}

/** Chooses the business field that fills each of an outside system's fields. */
export function FieldMap({ label, description, offered, value, onChange }: Props) {
  const t = useStrings();
  const mapping = (JSON.parse(value || "{}") as Record<string, string> | null) ?? {};
  const gone = Object.keys(mapping).filter((mapped) => !offered.some(({ key }) => key === mapped));
  const fields = [...offered, ...gone.map((key) => ({ key, name: t("fieldMap.gone", { key }) }))];
  if (fields.length === 0) return null;

  function choose(field: string, businessKey: string) {
    const chosen = Object.entries({ ...mapping, [field]: businessKey }).filter(([, key]) => key);
    onChange(chosen.length > 0 ? JSON.stringify(Object.fromEntries(chosen)) : "");
  }

  return (
    <Fieldset legend={label}>
      <Text size="xs" c="dimmed" mb="xs">
        {description}
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        {fields.map(({ key, name }) => (
          <KeyField
            key={key}
            label={name}
            none={t("fieldMap.none")}
            value={mapping[key] ?? ""}
            onChange={({ target }) => {
              choose(key, target.value);
            }}
          />
        ))}
      </SimpleGrid>
    </Fieldset>
  );
}
