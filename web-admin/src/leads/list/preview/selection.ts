import { useHotkeys } from "@mantine/hooks";
import { useEffect, useEffectEvent, useState } from "react";

import { moveKeys } from "../../../merges/queue/keys.tsx";
import type { Turns } from "../../../ui/Pager.tsx";

/** A row's id, or an end of the page that follows the one whose cursor is `left`. */
type Choice = { id: string } | { end: "first" | "last"; left: string | undefined };

interface Page<Row> {
  rows: Row[];
  after: string | undefined;
  fetching: boolean;
  turns: Turns;
}

/** The id of the link in a row. It has the focus while the row is previewed, so Enter opens the row. */
export function rowLinkId(id: string): string {
  return `row-${id}`;
}

/** Keeps the previewed row. J and K move it, turning the page at either end, and Escape closes it. */
export function useSelection<Row extends { id: string }>({ rows, after, fetching, turns }: Page<Row>) {
  const [choice, choose] = useState<Choice>();
  const isTurning = choice && "end" in choice && (fetching || choice.left === after);
  const selected = choice && !isTurning ? rowOf(choice, rows) : undefined;
  if (selected && choice && "end" in choice) choose({ id: selected.id });

  const focusRow = useEffectEvent((id: string) => document.getElementById(rowLinkId(id))?.focus());
  useEffect(() => {
    if (selected?.id) focusRow(selected.id);
  }, [selected?.id]);

  function move(by: number) {
    const row = rows[selected ? rows.indexOf(selected) + by : 0];
    const turn = by > 0 ? turns.forward : turns.back;
    if (row) {
      choose({ id: row.id });
    } else if (turn) {
      choose({ end: by > 0 ? "first" : "last", left: after });
      turn();
    }
  }

  function close() {
    if (selected) document.getElementById(rowLinkId(selected.id))?.focus();
    choose(undefined);
  }

  const shortcuts = [...moveKeys(move), ["Escape", close] as const];
  useHotkeys(
    shortcuts.map(([key, run]) => [
      key,
      ({ target }) => {
        const isInDialog = target instanceof Element && target.closest("[role=dialog], [role=menu]");
        if (!isInDialog && !fetching) run();
      },
      { preventDefault: false },
    ]),
  );

  function toggle(row: Row) {
    choose(row === selected ? undefined : { id: row.id });
  }

  return { selected, toggle, close };
}

function rowOf<Row extends { id: string }>(choice: Choice, rows: Row[]): Row | undefined {
  if ("id" in choice) return rows.find(({ id }) => id === choice.id);
  return rows.at(choice.end === "first" ? 0 : -1);
}
