import type { Counts, Step } from "../queries.ts";

export type Metric = Exclude<keyof Counts, "unmatchedSpend">;

interface Description {
  unit: "count" | "money" | "times";
  /** Which way is good news. More spend is neither. */
  better?: "more" | "less";
  /** What its rate is a share of. */
  rateOf?: "visits" | "formViews" | "people";
  /** How Leads finds its people, if it counts people. */
  step?: Step;
}

export const metrics: Record<Metric, Description> = {
  visits: { unit: "count", better: "more" },
  formViews: { unit: "count", better: "more", rateOf: "visits" },
  submissions: { unit: "count", better: "more", rateOf: "formViews" },
  people: { unit: "count", better: "more", rateOf: "visits", step: "PEOPLE" },
  contacted: { unit: "count", better: "more", rateOf: "people", step: "CONTACTED" },
  qualified: { unit: "count", better: "more", rateOf: "people", step: "QUALIFIED" },
  negotiating: { unit: "count", better: "more", rateOf: "people", step: "NEGOTIATING" },
  enrolments: { unit: "count", better: "more", rateOf: "people", step: "ENROLMENTS" },
  lost: { unit: "count", better: "less", rateOf: "people", step: "LOST" },
  spend: { unit: "money" },
  costPerLead: { unit: "money", better: "less" },
  costPerEnrolment: { unit: "money", better: "less" },
  revenue: { unit: "money", better: "more" },
  returnOnSpend: { unit: "times", better: "more" },
};

export const moneyMetrics: Metric[] = ["spend", "costPerLead", "costPerEnrolment", "revenue", "returnOnSpend"];

/** The steps in order, with those CRM stages that the tenant's pipelines have. Lost comes last, and is a way out. */
export function stepsOf(stages: Step[]): Metric[] {
  const ifUsed = (...some: Metric[]) => some.filter((metric) => stages.some((stage) => stage === metrics[metric].step));
  const middle = ifUsed("contacted", "qualified", "negotiating");
  return ["visits", "formViews", "submissions", "people", ...middle, "enrolments", ...ifUsed("lost")];
}

/** For order, proportion and drawing. An amount that is shown never passes through it. */
export function sizeOf(counts: Counts, metric: Metric): number | null {
  const value = counts[metric];
  return value === null ? null : Number(value);
}

/** A row that has no such figure comes last in either direction. */
export function compareBy(metric: Metric, sign: 1 | -1, a: Counts, b: Counts): number {
  const first = sizeOf(a, metric);
  const second = sizeOf(b, metric);
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  return sign * (first - second);
}

export interface Change {
  /** Of the earlier figure, so there is none if that was zero. */
  share?: number;
  verdict?: "better" | "worse";
}

export function changeOf(metric: Metric, now: number, earlier: number): Change {
  const { better } = metrics[metric];
  const share = earlier === 0 ? undefined : (now - earlier) / earlier;
  if (!better || now === earlier) return { share };
  const direction = now > earlier ? "more" : "less";
  return { share, verdict: direction === better ? "better" : "worse" };
}

/** The counts of a group that a period does not have. */
export const nothing: Counts = {
  visits: 0,
  formViews: 0,
  submissions: 0,
  people: 0,
  contacted: 0,
  qualified: 0,
  negotiating: 0,
  lost: 0,
  enrolments: 0,
  revenue: "0.00",
  spend: "0.00",
  unmatchedSpend: "0.00",
  costPerLead: null,
  costPerEnrolment: null,
  returnOnSpend: null,
};
