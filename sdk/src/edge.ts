import { consent, type Consent } from "./consent.ts";
import { sleep } from "./lifecycle.ts";
import { campaignOf, redactUrl } from "./personal.ts";
import type { Pseudonyms } from "./pseudonyms.ts";
import { warn } from "./report.ts";
import { collector, writeKey } from "./tag.ts";
import { uuid, visitorKey } from "./visitor.ts";

/** Who is sending, and under what consent. */
export interface Sender {
  write_key: string;
  visitor_key: string;
  consent: Consent;
}

/** What events and forms have in common. The edge counts an id once, however often it is sent. */
export interface Occurrence {
  client_event_id: string;
  occurred_at: string;
  url: string;
  source_ref?: string;
}

export interface Refusal {
  index?: number;
  field: string;
  code: string;
}

export interface Answer {
  /** Zero when nothing came back. */
  status: number;
  timedOut?: boolean;
  retryAfter?: string | null;
  accepted?: number;
  submission_id?: string;
  pseudonyms?: Pseudonyms;
  refused?: Refusal[];
  detail?: string;
}

const maxUrlLength = 8192;
const timeoutMs = 20_000;
const maxBackoffSeconds = 60;

export function sender(): Sender {
  return { write_key: writeKey, visitor_key: visitorKey(), consent: consent() };
}

export function occurrence(sourceRef = "", id = uuid()): Occurrence {
  return {
    client_event_id: id,
    occurred_at: new Date().toJSON(),
    url: address(location.href),
    source_ref: sourceRef || undefined,
  };
}

/** Keeps only the campaign of the fragment, which may hold a token. Shortens an address that the edge would refuse. */
export function address(href: string): string {
  const url = href.replace(/#.*/, (fragment) => {
    const campaign = campaignOf(fragment);
    return campaign[0] ? `#${String(new URLSearchParams(campaign))}` : "";
  });
  return url.length > maxUrlLength ? redactUrl(url).slice(0, maxUrlLength) : url;
}

/** Never rejects. The body goes as text/plain, which needs no preflight. */
export async function post(route: "collect" | "forms", body: Sender, outlivePage = true): Promise<Answer> {
  const timeout = new AbortController();
  setTimeout(() => {
    timeout.abort();
  }, timeoutMs);
  const send = (keepalive: boolean) =>
    fetch(collector + route, {
      method: "POST",
      // The edge compares this time with its own, to correct a wrong clock.
      body: JSON.stringify({ ...body, sent_at: new Date() }),
      credentials: "include",
      signal: timeout.signal,
      keepalive,
    });

  try {
    // The page's other scripts share the keepalive quota, and running out of it looks like a network error.
    const response = await send(outlivePage).catch(() => send(false));
    const { status, headers } = response;
    // A refusal from a proxy need not be JSON. A success that is not was cut short, and is tried again.
    const json = response.json() as Promise<object>;
    const members = await (response.ok ? json : json.catch(() => ({})));
    return { ...members, status, retryAfter: headers.get("Retry-After") };
  } catch {
    return { status: 0, timedOut: timeout.signal.aborted };
  }
}

export function isTemporary({ status }: Answer): boolean {
  return status === 0 || status === 429 || status >= 500;
}

/** Waits longer after each failure, and by a random amount, so that browsers do not all return at once. */
export function backOff(failures: number, { retryAfter }: Answer): Promise<void> {
  const seconds = Math.min(2 ** failures, maxBackoffSeconds) * (0.5 + Math.random() / 2);
  return sleep(1000 * Math.max(seconds, Number(retryAfter) || 0));
}

export function warnOfRefusals(what: string, { status, refused, detail = "dropped" }: Answer): void {
  const answered = `the edge answered ${status} to ${what}: `;
  if (!refused) warn(answered + detail);
  for (const { field, code } of refused ?? []) warn(`${answered}${field} (${code})`);
}
