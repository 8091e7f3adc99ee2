import type { Filters } from "../filterKeys.ts";

/** Turns the filters in the address into the graph's. Both dates are included, as days in the tenant's zone. */
export function toFilter({ property, campaign, source, medium, stage, field, value, from, to }: Filters, zone: string) {
  return {
    propertyId: property,
    campaign: (campaign ?? source ?? medium) ? { name: campaign, source, medium } : undefined,
    stage,
    field: field ? { key: field, value } : undefined,
    from: from && midnight(from, 0, zone),
    to: to && midnight(to, 1, zone),
  };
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
