import { Paper } from "@mantine/core";
import { IconInbox } from "@tabler/icons-react";
import type { ReactElement } from "react";
import type { CombinedError } from "urql";

import { type Column, RecordTable } from "./RecordTable.tsx";
import { Failed, Loading, Notice } from "./states.tsx";

interface ListingProps<Row> {
  label: string;
  /** A title, or a whole notice. */
  empty: string | ReactElement;
  columns: Column<Row>[];
  rows: Row[] | undefined;
  state: { error?: CombinedError; fetching: boolean };
  reload: () => void;
}

/** A table, or the reason why there is none. */
export function Listing<Row extends { id: string }>({ label, empty, columns, rows, state, reload }: ListingProps<Row>) {
  function content() {
    if (!rows) return state.error ? <Failed error={state.error} retry={reload} /> : <Loading />;
    if (rows.length > 0) return <RecordTable label={label} columns={columns} rows={rows} />;
    return typeof empty === "string" ? <Notice icon={IconInbox} title={empty} /> : empty;
  }
  return (
    <Paper aria-busy={state.fetching} style={{ overflow: "hidden" }}>
      {content()}
    </Paper>
  );
}
