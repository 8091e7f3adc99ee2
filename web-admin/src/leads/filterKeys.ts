import type { graphql } from "../graph/graphql.ts";

/** The filters that take one value or several, of which any will do. */
export const listKeys = ["channel", "source", "medium", "campaign", "stage", "ads", "analytics"] as const;
const textKeys = ["enrolled", "touch", "property", "from", "to"] as const;

export type ListKey = (typeof listKeys)[number];

/** One value stays plain in the address, as in `?campaign=vestibular`. */
export type Values = string | string[];

/** A figure of a report, as the report described it. */
export type Figure = Partial<ReturnType<typeof graphql.scalar<"CreditFilter">>>;

/** The filters and columns of the lists, as the page's address holds them. */
export interface Filters extends Partial<Record<ListKey, Values> & Record<(typeof textKeys)[number], string>> {
  /** The wanted values of each business field. With none, any value will do. */
  fields?: Record<string, string[]>;
  figure?: Figure;
  /** The business fields that have a column. */
  columns?: Values;
}

export const filterKeys = [...listKeys, ...textKeys, "fields", "figure", "columns"] as const;

export function listOf(values: Values | undefined): string[] {
  return [values ?? []].flat();
}

/** The router reads `campaign=2027` as a number, but every value here is text. */
function textsOf(given: unknown): string[] {
  return [given ?? []].flat().map(String);
}

function isObject(given: unknown): given is Record<string, unknown> {
  return typeof given === "object" && given !== null && !Array.isArray(given);
}

/** Reads an address. It leaves the server to refuse a value that means nothing. */
export function readFilters(search: Record<string, unknown>): Filters {
  const filters: Filters = {};
  for (const key of textKeys) {
    const [text] = textsOf(search[key]);
    if (text) filters[key] = text;
  }
  for (const key of [...listKeys, "columns"] as const) {
    if (search[key] === undefined) continue;
    const texts = textsOf(search[key]);
    filters[key] = texts.length === 1 ? texts[0] : texts;
  }

  // A short form, for a link that is written by hand: `?field=curso&value=Direito`.
  const [field] = textsOf(search.field);
  const fields = { ...(field && { [field]: search.value }), ...(isObject(search.fields) && search.fields) };
  if (Object.keys(fields).length > 0) {
    filters.fields = Object.fromEntries(Object.entries(fields).map(([key, values]) => [key, textsOf(values)]));
  }
  if (isObject(search.figure)) {
    const given = Object.entries(search.figure).filter(([key, value]) => value !== null && key !== "__typename");
    filters.figure = Object.fromEntries(given);
  }
  return filters;
}
