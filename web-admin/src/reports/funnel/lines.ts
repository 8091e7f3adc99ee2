import { useTranslation } from "react-i18next";

import type { Grouping } from "../path.ts";
import type { Channel, Counts, Funnel, LinkedCounts, Row } from "../queries.ts";
import { useQuestion } from "../question.ts";
import { useStrings } from "../strings.ts";
import { compareBy, type Metric, metrics, nothing } from "./metrics.ts";

/** A group as the table and its chart show it. */
export interface Line {
  key: string;
  /** What the graph calls it. It is empty for the group that has none. */
  value: string;
  name: string;
  counts: LinkedCounts;
  /** Unknown if nothing is compared, or if the earlier period had too many groups to list. */
  earlier: Counts | undefined;
}

export type Column = Metric | "name";

export function useOrder(): { column: Column; sign: 1 | -1 } {
  const { sort, order } = useQuestion().search;
  const columns = ["name", ...Object.keys(metrics)] as Column[];
  return { column: columns.find((column) => column === sort) ?? "enrolments", sign: order === "asc" ? 1 : -1 };
}

export function useGroupName() {
  const t = useStrings();
  const common = useTranslation().t;
  return (by: Grouping, value: string) => {
    if (!value) return t(`groups.none.${by}`);
    return by === "channel" ? common(`channels.${value as Channel}`) : value;
  };
}

/** The report's groups, in the order that the address asks for. */
export function useLines({ groups, earlierGroups }: Funnel, by: Grouping): Line[] {
  const nameOf = useGroupName();
  const { column, sign } = useOrder();
  const earlierByKey = new Map(earlierGroups?.rows.map(({ key, counts }) => [key, counts]));
  const ifAbsent = earlierGroups?.groupsLeftOut === 0 ? nothing : undefined;

  const lines = groups.rows.map((row) => {
    const { key, counts } = row;
    const value = valueOf(row, by) ?? "";
    return { key, value, name: nameOf(by, value), counts, earlier: earlierByKey.get(key) ?? ifAbsent };
  });
  return lines.sort((a, b) =>
    column === "name" ? sign * a.name.localeCompare(b.name) : compareBy(column, sign, a.counts, b.counts),
  );
}

function valueOf(row: Row, by: Grouping) {
  if (by === "property") return row.property?.name;
  return by === "field" ? row.value : row[by];
}
