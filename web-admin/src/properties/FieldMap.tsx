import { ActionIcon, Button, Code, Group, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import { type SubmitEvent, useState } from "react";
import { useMutation, useQuery } from "urql";

import { Refused } from "../editing/Refused.tsx";
import { useCan } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { Failed, Loading } from "../ui/states.tsx";
import classes from "./properties.module.css";
import { BusinessKeysQuery, type Property, UpdateProperty } from "./queries.ts";
import { useStrings } from "./strings.ts";
import { type TargetGroup, useTargets } from "./targets.ts";

interface Props {
  property: Property;
  reload: () => void;
}

type Mapping = Property["fieldMap"][number];

export function FieldMap({ property, reload }: Props) {
  const t = useStrings();
  const manages = useCan("capture.properties.manage");
  const [{ data, error }, retry] = useQuery({ query: BusinessKeysQuery, pause: !manages });
  const targets = useTargets(data?.catalogEntries ?? []);
  const [savedVersion, setSavedVersion] = useState<number>();

  return (
    <Card title={t("tabs.fields")} why={t("fields.why")}>
      {!manages && <Mappings mappings={property.fieldMap} />}
      {manages && !data && (error ? <Failed error={error} retry={retry} /> : <Loading />)}
      {data && (
        <Editor
          key={property.version}
          property={property}
          reload={reload}
          targets={targets}
          saved={savedVersion === property.version}
          onSaved={setSavedVersion}
        />
      )}
    </Card>
  );
}

function Mappings({ mappings }: { mappings: Mapping[] }) {
  const t = useStrings();
  if (mappings.length === 0) return <Text size="sm">{t("fields.none")}</Text>;
  return (
    <ul className={classes.list}>
      {mappings.map(({ field, target }) => (
        <li key={field}>
          <Code>{field}</Code> → <Code>{target}</Code>
        </li>
      ))}
    </ul>
  );
}

interface EditorProps extends Props {
  targets: TargetGroup[];
  saved: boolean;
  onSaved: (version: number) => void;
}

function Editor({ property, reload, targets, saved, onSaved }: EditorProps) {
  const t = useStrings();
  const [draft, setDraft] = useState<Mapping[]>();
  const [{ error, fetching }, update] = useMutation(UpdateProperty);
  const rows = draft ?? property.fieldMap;
  const offered = new Set(targets.flatMap(({ items }) => items.map(({ value }) => value)));

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const { id, version, name, origins } = property;
    const { data } = await update({ id, version, input: { name, origins, fieldMap: rows } });
    if (!data) return;
    onSaved(data.saved.version);
    reload();
  }

  return (
    <Stack component="form" gap="xs" onSubmit={(event) => void submit(event)}>
      {rows.length === 0 ? (
        <Text size="sm">{t("fields.none")}</Text>
      ) : (
        <Text component="div" size="xs" c="dimmed" fw={550} className={classes.mapping}>
          <span>{t("fields.field")}</span>
          <span>{t("fields.target")}</span>
        </Text>
      )}
      {rows.map(({ field, target }, index) => (
        <div key={index} className={classes.mapping}>
          <TextInput
            aria-label={t("fields.fieldAt", { row: index + 1 })}
            required
            autoFocus={field === ""}
            value={field}
            onChange={(event) => {
              setDraft(rows.with(index, { field: event.target.value, target }));
            }}
          />
          <NativeSelect
            aria-label={t("fields.targetAt", { row: index + 1 })}
            required
            // A business key may have left the catalogue since a field was mapped to it.
            data={offered.has(target) ? targets : [{ value: target, label: target || t("fields.choose") }, ...targets]}
            value={target}
            onChange={(event) => {
              setDraft(rows.with(index, { field, target: event.target.value }));
            }}
          />
          <ActionIcon
            variant="subtle"
            color="gray"
            size="lg"
            aria-label={t("fields.removeAt", { row: index + 1 })}
            onClick={() => {
              setDraft(rows.toSpliced(index, 1));
            }}
          >
            <IconTrash size={16} aria-hidden />
          </ActionIcon>
        </div>
      ))}
      <Refused error={error} reload={reload} />
      <Group gap="xs" mt="xs">
        <Button
          variant="default"
          leftSection={<IconPlus size={16} aria-hidden />}
          onClick={() => {
            setDraft([...rows, { field: "", target: "" }]);
          }}
        >
          {t("fields.add")}
        </Button>
        <Button type="submit" disabled={!draft} loading={fetching}>
          {t("fields.save")}
        </Button>
        <Text role="status" size="sm" c="dimmed">
          {saved && !draft && t("fields.saved")}
        </Text>
      </Group>
    </Stack>
  );
}
