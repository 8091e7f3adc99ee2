import { type Filters, listKeys, listOf } from "../../filterKeys.ts";
import { creditKeys } from "../filter.ts";

export type Tab = "people" | "browsers";

const singleKeys = ["enrolled", "touch", "property"] as const;

/** What one chip is about. */
export type Condition =
  | { kind: (typeof listKeys)[number] | (typeof singleKeys)[number] | "period" | "figure" }
  | { kind: "field"; key: string };

const menuOrder = [
  "campaign",
  "channel",
  "source",
  "medium",
  "touch",
  "stage",
  "enrolled",
  "ads",
  "analytics",
  "property",
  "period",
] as const;

export function idOf(condition: Condition): string {
  return condition.kind === "field" ? `field ${condition.key}` : condition.kind;
}

/** The conditions that a tab can apply, other than the business fields. */
export function offeredConditions(tab: Tab, filters: Filters): Condition[] {
  const underFigure = filters.figure ? creditKeys : [];
  const unusable: readonly string[] = tab === "browsers" ? ["channel", "touch"] : underFigure;
  return menuOrder.filter((kind) => !unusable.includes(kind)).map((kind) => ({ kind }));
}

/** The conditions that a tab applies. */
export function activeConditions(tab: Tab, filters: Filters): Condition[] {
  return [
    ...(tab === "people" && filters.figure ? [{ kind: "figure" as const }] : []),
    ...Object.keys(filters.fields ?? {}).map((key) => ({ kind: "field" as const, key })),
    ...offeredConditions(tab, filters).filter((condition) => valuesOf(condition, filters, tab).length > 0),
  ];
}

export function takesSeveral({ kind }: Condition, tab: Tab): boolean {
  const single: readonly string[] = tab === "browsers" ? [...singleKeys, ...creditKeys] : singleKeys;
  return !single.includes(kind);
}

/** A period's values are its two days, either of which may be empty. */
export function valuesOf(condition: Condition, filters: Filters, tab: Tab): string[] {
  switch (condition.kind) {
    case "figure":
      return [];
    case "field":
      return new Map(Object.entries(filters.fields ?? {})).get(condition.key) ?? [];
    case "period":
      return (filters.from ?? filters.to) ? [filters.from ?? "", filters.to ?? ""] : [];
    default:
      return listOf(filters[condition.kind]).slice(0, takesSeveral(condition, tab) ? undefined : 1);
  }
}

/** With no values, the condition is removed. */
export function withValues(filters: Filters, condition: Condition, values: string[]): Filters {
  switch (condition.kind) {
    case "field": {
      const others = Object.entries(filters.fields ?? {}).filter(([key]) => key !== condition.key);
      const fields = values.length > 0 ? [...others, [condition.key, values] as const] : others;
      return { ...filters, fields: fields.length > 0 ? Object.fromEntries(fields) : undefined };
    }
    case "period": {
      const [from, to] = values.map((day) => (day === "" ? undefined : day));
      return { ...filters, from, to };
    }
    default:
      return { ...filters, [condition.kind]: values.length > 1 ? values : values[0] };
  }
}
