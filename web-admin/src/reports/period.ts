const dayLength = 24 * 60 * 60 * 1000;
const mostDays = 3660;

export const presets = [7, 30, 90];

export interface Period {
  from: string;
  to: string;
  /** How many days up to today, unless the days were chosen. */
  preset?: number;
}

/** Reads an address's period. Today is the tenant's, which need not be the browser's. */
export function periodOf(
  search: Partial<Record<"period" | "from" | "to", string>>,
  timeZone: string,
  now: Date,
): Period {
  const today = new Intl.DateTimeFormat("sv-SE", { timeZone }).format(now); // Swedish dates are ISO 8601.
  if (search.from !== undefined) return { from: search.from, to: search.to ?? today };
  const preset = presets.find((days) => `${days}d` === search.period) ?? 30;
  return { from: dayOf(Date.parse(today) - (preset - 1) * dayLength), to: today, preset };
}

export const comparisons = ["previous", "year"] as const;

export type Comparison = (typeof comparisons)[number];

/** As many days just before the period, or the same dates a year earlier. */
export function earlierPeriod({ from, to }: Period, comparison: Comparison): Period {
  if (comparison === "year") return { from: yearBefore(from), to: yearBefore(to) };
  const last = Date.parse(from) - dayLength;
  return { from: dayOf(last - (Date.parse(to) - Date.parse(from))), to: dayOf(last) };
}

function yearBefore(day: string): string {
  return `${Number(day.slice(0, 4)) - 1}${day.slice(4)}`.replace(/-02-29$/, "-02-28");
}

/** Whether the server would report on it. */
export function isValid({ from, to }: Period): boolean {
  const days = (Date.parse(to) - Date.parse(from)) / dayLength + 1;
  const exists = (day: string) => dayOf(Date.parse(day)) === day;
  return days >= 1 && days <= mostDays && from >= "2000" && to < "2200" && exists(from) && exists(to);
}

function dayOf(instant: number): string {
  return new Date(instant).toISOString().slice(0, 10);
}
