export const filterKeys = [
  "property",
  "campaign",
  "source",
  "medium",
  "stage",
  "field",
  "value",
  "from",
  "to",
] as const;

export type Filters = Partial<Record<(typeof filterKeys)[number], string>>;
