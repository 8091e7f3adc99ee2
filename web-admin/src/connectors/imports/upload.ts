/** Targets by column, counted from 0. A column that is left out keeps the server's guess. */
export type Mapping = Record<number, string>;

/** What a file's rows are. */
export type FileKind = "leads" | "enrolments";

const routes = { leads: "/imports", enrolments: "/imports/enrolments" };

export type DateOrder = "day_first" | "month_first";

/** What the user has said about a file. Whatever is left out is the server's to decide. */
export interface Choices {
  mapping: Mapping;
  sheet?: string;
  dates?: DateOrder;
  encoding?: string;
}

export interface DateReading {
  column: string;
  order: DateOrder;
  /** Neither the file nor the user has settled the order. */
  assumed: boolean;
  example: string;
  /** The example as YYYY-MM-DD, or empty if it is no date in this order. */
  read: string;
}

export interface Result {
  problems: Problem[];
  completed: number;
  sheet: string;
  other_sheets: string[];
}

export interface Problem {
  row: number;
  column: string;
  code: string;
  message: string;
  skipped: boolean;
}

export interface PreviewedRow {
  row: number;
  person: Record<string, string[]>;
  fields?: Record<string, string>;
  campaign: Record<string, string>;
  click_ids?: Record<string, string>;
  consent?: Record<"analytics" | "ads", "granted" | "denied" | "absent">;
  submitted_at?: string;
  enrolment?: { noon?: string; product?: string; amount?: string; external_id?: string; cancelled?: boolean };
}

/** Why the server refused a file, in a form that can be translated. */
export interface Reason {
  reason?: string;
  values?: unknown[];
}

/** It has either a refusal or what follows it. */
export interface Preview extends Reason {
  columns: { name: string; target: string }[];
  total: number;
  targets: string[];
  business_keys: string[];
  remembered: boolean;
  dates: DateReading[];
  sheet: string;
  sheets: { name: string; has_leads: boolean }[];
  /** Empty if the file leaves no choice. */
  encoding: string;
  encodings: string[];
  refusal?: string;
  rows?: PreviewedRow[];
  problems?: Problem[];
  skipped?: number;
}

export interface Failure extends Reason {
  cause: "refused" | "tooLarge" | "signedOut" | "unavailable";
  /** The server's own words, which are English. */
  detail?: string;
}

export interface Answer<Data> {
  data?: Data;
  failure?: Failure;
}

const maxBytes = 64 << 20;

export function previewFile(kind: FileKind, file: File, choices: Choices, signal: AbortSignal) {
  return upload<Preview>(`${routes[kind]}/preview`, file, queryOf(choices), signal);
}

/** Answers once every row is stored. */
export function importFile(kind: FileKind, file: File, choices: Choices, id: string) {
  return upload<Result>(routes[kind], file, { id, name: file.name, ...queryOf(choices) });
}

function queryOf({ mapping, sheet = "", dates, encoding = "" }: Choices) {
  return { map: JSON.stringify(mapping), sheet, dates: dates ?? "", encoding };
}

/** Sends a file to one of the gateway's routes for them. */
export async function upload<Data>(
  path: string,
  file: File,
  query: Record<string, string>,
  signal?: AbortSignal,
): Promise<Answer<Data>> {
  if (file.size > maxBytes) return { failure: { cause: "tooLarge" } };
  try {
    const response = await fetch(`${path}?${new URLSearchParams(query)}`, { method: "POST", body: file, signal });
    if (response.ok) return { data: (await response.json()) as Data };
    if (response.status === 401) return { failure: { cause: "signedOut" } };
    if (response.status >= 500) return { failure: { cause: "unavailable" } };
    const { detail, reason, values } = (await response.json()) as Partial<Failure>;
    return { failure: { cause: "refused", detail, reason, values } };
  } catch {
    return { failure: { cause: "unavailable" } };
  }
}
