import { Stack } from "@mantine/core";
import type { CombinedError } from "urql";

import { type Action, CreateButton, RowMenu } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import type { Revision } from "../history/Revisions.tsx";
import { Listing } from "../ui/Listing.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import type { Column } from "../ui/RecordTable.tsx";
import { useStrings } from "./strings.ts";

interface Props<Row> {
  area: "users" | "roles" | "units" | "accounts";
  rows: Row[] | undefined;
  state: { error?: CombinedError; fetching: boolean };
  reload: () => void;
  columns: Column<Row>[];
  create: Action | undefined;
  actions: (row: Row) => Action[];
}

/** A list of configuration, each row with its actions and its history. */
export function ListScreen<Row extends { id: string; name: string; history: Revision[] }>(props: Props<Row>) {
  const { area, rows, state, reload, columns, create, actions } = props;
  const t = useStrings();
  const { open, dialog } = useDialog(reload);
  const title = t(`${area}.title`);

  const menu = (row: Row) => (
    <RowMenu name={row.name} history={row.history} actions={actions(row)} stale={state.fetching} open={open} />
  );

  return (
    <Stack gap="lg">
      <PageHeader
        tabTitle={title}
        title={title}
        subtitle={t(`${area}.subtitle`)}
        actions={create && <CreateButton action={create} open={open} />}
      />
      <Listing
        label={title}
        empty={t(`${area}.empty`)}
        columns={[...columns, { title: t("editing:actions"), width: 9, cell: menu }]}
        rows={rows}
        state={state}
        reload={reload}
      />
      {dialog}
    </Stack>
  );
}
