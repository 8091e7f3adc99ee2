import { NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { type ChangeEvent, useState } from "react";
import { useQuery } from "urql";

import { FormDialog } from "../../editing/dialogs.tsx";
import { NameField } from "../../editing/fields.tsx";
import { BusinessKeysQuery } from "../../properties/queries.ts";
import { useViewer } from "../../session/viewer.ts";
import { useStrings } from "../strings.ts";
import { blankLane, LaneEditor, withKey } from "./LaneEditor.tsx";
import { CreatePipeline, type Pipeline, UpdatePipeline } from "./queries.ts";

export function PipelineForm({ pipeline }: { pipeline?: Pipeline }) {
  const t = useStrings();
  const [name, setName] = useInputState(pipeline?.name ?? "");
  const [externalId, setExternalId] = useInputState(pipeline?.externalId ?? "");
  const [fieldKey, setFieldKey] = useInputState(pipeline?.fieldKey ?? "");
  const [fieldValue, setFieldValue] = useInputState(pipeline?.fieldValue ?? "");
  const [lanes, setLanes] = useState(() => (pipeline?.lanes ?? [blankLane]).map(withKey));
  const input = {
    name,
    externalId,
    ...(fieldKey && { fieldKey, fieldValue }),
    lanes: lanes.map(({ lane }) => lane),
  };

  return (
    <FormDialog
      title={pipeline ? t("editing:editNamed", { name: pipeline.name }) : t("map.add")}
      size="48rem"
      send={(client) =>
        pipeline
          ? client.mutation(UpdatePipeline, { id: pipeline.id, version: pipeline.version, input })
          : client.mutation(CreatePipeline, { input })
      }
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NameField value={name} onChange={setName} />
        <TextInput label={t("map.id")} required withAsterisk={false} value={externalId} onChange={setExternalId} />
        <KeyField value={fieldKey} onChange={setFieldKey} />
        {fieldKey && (
          <TextInput label={t("map.value")} required withAsterisk={false} value={fieldValue} onChange={setFieldValue} />
        )}
      </SimpleGrid>
      <LaneEditor rows={lanes} onChange={setLanes} />
    </FormDialog>
  );
}

const catalogueReaders = ["capture.catalog.read", "capture.catalog.manage", "capture.properties.manage"];

/** Offers the business keys to those who may read the catalogue. Others type one. */
function KeyField(props: {
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}) {
  const t = useStrings();
  const reads = useViewer().permissions.some((code) => catalogueReaders.includes(code));
  const [{ data, error }] = useQuery({ query: BusinessKeysQuery, pause: !reads });
  if (!reads || error) return <TextInput label={t("map.key")} placeholder={t("map.rest")} {...props} />;

  const catalogued = data?.catalogEntries.filter(({ catalog }) => catalog === "BUSINESS_KEY") ?? [];
  const keys = new Set(["", ...catalogued.map(({ key }) => key), props.value]);
  const options = [...keys].map((value) => ({ value, label: value || t("map.rest") }));
  return <NativeSelect label={t("map.key")} data={options} {...props} />;
}
