import { Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";

import { FormDialog } from "../editing/dialogs.tsx";
import { AddEntry, type Catalog, type Entry, RemoveEntry } from "./queries.ts";
import { useStrings } from "./strings.ts";

export function AddDialog({ catalog }: { catalog: Catalog }) {
  const t = useStrings();
  const [key, setKey] = useInputState("");
  const [label, setLabel] = useInputState("");
  return (
    <FormDialog
      title={t(`${catalog}.add`)}
      action={t("add")}
      send={(client) => client.mutation(AddEntry, { catalog, key, label: label.trim() || key })}
    >
      <TextInput
        label={t("key")}
        description={t("keyWhy")}
        value={key}
        onChange={setKey}
        required
        withAsterisk={false}
        data-autofocus
      />
      <TextInput label={t("label")} placeholder={key} value={label} onChange={setLabel} />
    </FormDialog>
  );
}

export function RemoveDialog({ entry: { id, version, key, catalog } }: { entry: Entry }) {
  const t = useStrings();
  return (
    <FormDialog
      title={t("removeTitle", { key })}
      action={t("remove")}
      danger
      send={(client) => client.mutation(RemoveEntry, { id, version })}
    >
      <Text size="sm">{t(`${catalog}.removal`)}</Text>
    </FormDialog>
  );
}
