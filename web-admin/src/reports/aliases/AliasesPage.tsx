import { Group, NativeSelect, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useQuery } from "urql";

import { type Action, CreateButton, RowMenu, useDeletion } from "../../editing/actions.tsx";
import { FormDialog, useDialog } from "../../editing/dialogs.tsx";
import { useStrings as useEditingStrings } from "../../editing/strings.ts";
import { useCan } from "../../session/viewer.ts";
import { Listing } from "../../ui/Listing.tsx";
import { type Alias, AliasesQuery, PutAlias, RemoveAlias } from "./queries.ts";
import { useStrings } from "./strings.ts";

export function AliasesPage() {
  const t = useStrings();
  const editing = useEditingStrings();
  const manages = useCan("reports.aliases.manage");
  const deletion = useDeletion();
  const [state, reload] = useQuery({ query: AliasesQuery });
  const { open, dialog } = useDialog(reload);

  const actions = (alias: Alias): Action[] => [
    { label: editing("edit"), dialog: <AliasForm alias={alias} /> },
    deletion(alias.name, t("deleteWhy"), (client) =>
      client.mutation(RemoveAlias, { id: alias.id, version: alias.version }),
    ),
  ];
  const menu = (alias: Alias) => (
    <RowMenu
      name={alias.name}
      history={alias.history}
      actions={manages ? actions(alias) : []}
      stale={state.fetching}
      open={open}
    />
  );

  return (
    <Stack>
      <Group justify="space-between" align="flex-start">
        <Text size="sm" c="dimmed" flex="1 1 18rem" maw={720}>
          {t("why")}
        </Text>
        {manages && <CreateButton action={{ label: t("create"), dialog: <AliasForm /> }} open={open} />}
      </Group>
      <Listing
        label={t("title")}
        empty={t("none")}
        rows={state.data?.aliases}
        state={state}
        reload={reload}
        columns={[
          {
            title: t("name"),
            width: 30,
            cell: ({ name }) => (
              <Text inherit fw={550}>
                {name}
              </Text>
            ),
          },
          { title: t("of"), width: 15, cell: ({ of }) => t(of) },
          {
            title: t("spellings"),
            width: 46,
            cell: ({ aliases }) => (
              <div>
                {aliases.map((spelling) => (
                  <div key={spelling}>{spelling}</div>
                ))}
              </div>
            ),
          },
          { title: editing("actions"), width: 9, cell: menu },
        ]}
      />
      {dialog}
    </Stack>
  );
}

function AliasForm({ alias }: { alias?: Alias }) {
  const t = useStrings();
  const editing = useEditingStrings();
  const [kind, setKind] = useInputState<string>(alias?.of ?? "CAMPAIGN");
  const [name, setName] = useInputState(alias?.name ?? "");
  const [spellings, setSpellings] = useInputState(alias?.aliases.join("\n") ?? "");
  return (
    <FormDialog
      title={alias ? editing("editNamed", { name: alias.name }) : t("create")}
      send={(client) =>
        client.mutation(PutAlias, {
          id: alias?.id,
          version: alias?.version,
          of: kind === "SOURCE" ? "SOURCE" : "CAMPAIGN",
          name,
          aliases: spellings.split("\n"),
        })
      }
    >
      <NativeSelect
        label={t("of")}
        value={kind}
        onChange={setKind}
        data={(["CAMPAIGN", "SOURCE"] as const).map((value) => ({ value, label: t(value) }))}
      />
      <TextInput label={t("name")} required withAsterisk={false} data-autofocus value={name} onChange={setName} />
      <Textarea
        label={t("spellings")}
        description={t("spellingsWhy")}
        required
        withAsterisk={false}
        rows={4}
        value={spellings}
        onChange={setSpellings}
      />
    </FormDialog>
  );
}
