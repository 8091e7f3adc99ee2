import { Button, Group, NativeSelect, Paper, SimpleGrid, TextInput } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { type ChangeEvent, type SubmitEvent, useState } from "react";
import { useQuery } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { useCan } from "../../session/viewer.ts";
import { filterKeys, type Filters } from "../filterKeys.ts";
import { useStrings } from "../strings.ts";

const PropertiesQuery = graphql(`
  query FilterProperties {
    properties {
      id
      name
    }
  }
`);

export default function FilterForm({ filters }: { filters: Filters }) {
  const t = useStrings();
  const navigate = useNavigate();
  const [draft, setDraft] = useState(filters);
  const seesProperties = useCan("capture.properties.read");
  const [{ data }] = useQuery({ query: PropertiesQuery, pause: !seesProperties });

  function apply(chosen: Filters) {
    setDraft(chosen);
    // The route keeps any filter that is not named, so an empty one is named as undefined.
    const entries = filterKeys.map((key) => [key, chosen[key]?.trim() ? chosen[key].trim() : undefined] as const);
    void navigate({ to: ".", search: Object.fromEntries(entries) });
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    apply(draft);
  }

  const bind = (key: keyof Filters) => ({
    label: t(`filters.${key}`),
    value: draft[key] ?? "",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => {
      setDraft({ ...draft, [key]: target.value });
    },
  });

  return (
    <Paper component="form" aria-label={t("filters.label")} p="md" onSubmit={submit}>
      <SimpleGrid cols={{ base: 2, sm: 3, lg: 5 }} spacing="sm">
        <TextInput {...bind("campaign")} placeholder="utm_campaign" />
        <TextInput {...bind("source")} placeholder="utm_source" />
        <TextInput {...bind("medium")} placeholder="utm_medium" />
        <TextInput {...bind("from")} type="date" max={draft.to} />
        <TextInput {...bind("to")} type="date" min={draft.from} />
        <TextInput {...bind("field")} required={!!draft.value} />
        <TextInput {...bind("value")} />
        <TextInput {...bind("stage")} />
        {seesProperties && (
          <NativeSelect {...bind("property")}>
            <option value="">{t("filters.anyProperty")}</option>
            {data?.properties.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </NativeSelect>
        )}
        <Group gap="xs" align="flex-end" wrap="nowrap" grow>
          <Button
            variant="default"
            px={0}
            onClick={() => {
              apply({});
            }}
          >
            {t("filters.clear")}
          </Button>
          <Button type="submit" px={0}>
            {t("filters.apply")}
          </Button>
        </Group>
      </SimpleGrid>
    </Paper>
  );
}
