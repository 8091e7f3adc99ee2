import { useNavigate, useSearch } from "@tanstack/react-router";

import { useViewer } from "../session/viewer.ts";
import { type Grouping, isLevel, pathOf } from "./path.ts";
import { comparisons, periodOf } from "./period.ts";

/** What the address asks of a report, and the ways to change it. */
export function useQuestion() {
  const search = useSearch({ from: "/shell/reports" });
  const navigate = useNavigate();
  const period = periodOf(search, useViewer().tenant.timeZone, new Date());

  /** An empty choice leaves the address, except in the path, where it has a meaning. */
  function searchWith(changes: typeof search): typeof search {
    const entries = Object.entries<string | undefined>({ ...search, ...changes });
    return Object.fromEntries(entries.filter(([key, value]) => (isLevel(key) ? value !== undefined : value)));
  }

  return {
    search,
    period,
    comparison: comparisons.find((comparison) => comparison === search.compare),
    scope: { from: period.from, to: period.to, propertyId: search.property },
    field: { fieldKey: search.field, fieldValue: search.field ? search.value : undefined },
    touch: search.touch === "first" ? "FIRST" : "LAST",
    basis: search.basis === "cohort" ? "COHORT" : "PERIOD",
    path: pathOf(search),
    by: groupingOf(search.by, search.field),
    searchWith,
    ask: (changes: typeof search) => {
      void navigate({ to: ".", search: searchWith(changes), replace: true, resetScroll: false });
    },
  } as const;
}

function groupingOf(by: string | undefined, field: string | undefined): Grouping {
  if (isLevel(by) || by === "property") return by;
  return by === "field" && field ? "field" : "channel";
}
