import type { graphql } from "../../graph/graphql.ts";
import { type Filters, listOf, type Values } from "../filterKeys.ts";

export type Filter = ReturnType<typeof graphql.scalar<"Filter">>;
type CreditFilter = NonNullable<Filter["credit"]>;
type PersonFilter = NonNullable<Filter["person"]>;

/** The chips that ask about the credit. A report's figure has its own, and so takes none of these. */
export const creditKeys = ["channel", "source", "medium", "campaign", "touch"] as const;

/** Whether anything narrows the list. */
export function isFiltered(filters: Filters): boolean {
  return Object.entries<unknown>({ ...filters }).some(
    ([key, value]) => value !== undefined && key !== "columns" && key !== "touch",
  );
}

/** Turns the filters in the address into the graph's, for people. Their campaign is the one that has the credit. */
export function toFilter(filters: Filters, zone: string): Filter {
  return { ...commonFilter(filters, zone), credit: filters.figure ?? creditFilter(filters) };
}

/** Most browsers have sent no form and so have no credit. Their campaign is that of a visit, as its link spelled it. */
export function toBrowserFilter(filters: Filters, zone: string): Filter {
  const [name, source, medium] = [filters.campaign, filters.source, filters.medium].map((values) => listOf(values)[0]);
  return { ...commonFilter(filters, zone), campaign: ifAny({ name, source, medium }) };
}

/** Both dates are included, as days in the tenant's zone. */
function commonFilter({ property, stage, enrolled, ads, analytics, fields, from, to }: Filters, zone: string): Filter {
  return {
    propertyId: property,
    fields: fields && Object.entries(fields).map(([key, values]) => ({ key, values })),
    person: ifAny({
      stages: alternatives(stage),
      enrolled: enrolled ? enrolled === "yes" : undefined,
      adsConsent: alternatives(ads) as PersonFilter["adsConsent"],
      analyticsConsent: alternatives(analytics) as PersonFilter["analyticsConsent"],
    }),
    from: from && midnight(from, 0, zone),
    to: to && midnight(to, 1, zone),
  };
}

function creditFilter({ channel, source, medium, campaign, touch }: Filters): CreditFilter | undefined {
  const conditions = ifAny({
    channels: alternatives(channel) as CreditFilter["channels"],
    sources: alternatives(source),
    mediums: alternatives(medium),
    campaigns: alternatives(campaign),
  });
  return conditions && { ...conditions, touch: touch === "FIRST" ? "FIRST" : "LAST" };
}

function alternatives(values: Values | undefined): string[] | undefined {
  return listOf(values).length > 0 ? listOf(values) : undefined;
}

function ifAny<Conditions extends object>(conditions: Conditions): Conditions | undefined {
  return Object.values(conditions).some((value) => value !== undefined) ? conditions : undefined;
}

function midnight(date: string, daysLater: number, timeZone: string): string {
  const utc = Date.parse(`${date}T00:00Z`) + daysLater * 86_400_000;
  if (Number.isNaN(utc)) return date; // The server refuses it, as it does any mangled address.
  const zone = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  const byOffsetAt = (instant: number) => {
    const offset = /[+-]\d\d:\d\d/.exec(zone.format(instant))?.[0] ?? "Z";
    return Date.parse(new Date(utc).toISOString().replace("Z", offset));
  };
  // The first guess may fall on the other side of a change of the clocks.
  return new Date(byOffsetAt(byOffsetAt(utc))).toISOString();
}
