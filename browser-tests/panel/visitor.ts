import { randomInt, randomUUID } from "node:crypto";

import { devices, expect } from "@playwright/test";

import { query } from "../support/graph.ts";
import { system, type Tenant } from "../support/system.ts";

export type Applicant = Record<"name" | "email" | "curso", string>;

/** Letters only, since the edge redacts digits that look like a phone or a CPF. */
export function uniqueWord(): string {
  return Array.from({ length: 10 }, () => String.fromCharCode(randomInt(97, 123))).join("");
}

/** Makes up somebody whom no other test has, so that they are matched to nobody. */
export function newApplicant(givenName: string): Applicant {
  const surname = uniqueWord();
  return { name: `${givenName} S${surname}`, email: `${surname}@example.com`, curso: "Direito" };
}

export function newCpf(): string {
  const digits = Array.from({ length: 9 }, () => randomInt(10));
  while (digits.length < 11) {
    const sum = digits.reduce((total, digit, index) => total + digit * (digits.length + 1 - index), 0);
    digits.push(((sum * 10) % 11) % 10);
  }
  return digits.join("").replace(/(...)(...)(...)/, "$1.$2.$3-");
}

export interface Identified {
  personId: string;
  leadId: string;
  submissionId: string;
}

/** Waits until identity has said who sent a form. */
export async function identified(tenant: Tenant, submissionId: string): Promise<Identified> {
  let ids: Identified = { personId: "", leadId: "", submissionId };
  await expect(async () => {
    const { submission } = await query<{ submission: Record<"person" | "lead", { id: string } | null> | null }>(
      tenant,
      "query ($id: ID!) { submission(id: $id) { person { id } lead { id } } }",
      { id: submissionId },
    );
    if (!submission?.person || !submission.lead) throw new Error("The submission has no person yet.");
    ids = { personId: submission.person.id, leadId: submission.lead.id, submissionId };
  }).toPass({ timeout: 30_000 });
  return ids;
}

/** One browser, speaking to the edge as the SDK does. */
export class Visitor {
  consent = { analytics: "granted", ads: "denied", source: "banner" };
  readonly #key = randomUUID();
  readonly #tenant: Tenant;

  constructor(tenant: Tenant) {
    this.#tenant = tenant;
  }

  /** Views the pages in order, a second apart, the last of them a moment ago. */
  async view(...paths: string[]) {
    const events = paths.map((path, index) => ({
      client_event_id: randomUUID(),
      type: "page_view",
      url: this.#tenant.origin + path,
      occurred_at: new Date(Date.now() - (paths.length - 1 - index) * 1000).toISOString(),
    }));
    await this.#post("/collect", { events });
  }

  /** Reports events of any type on one page, in order, the last of them a moment ago. */
  async report(path: string, ...reported: { type: string; source_ref?: string; metadata?: object }[]) {
    const events = reported.map((event, index) => ({
      client_event_id: randomUUID(),
      url: this.#tenant.origin + path,
      occurred_at: new Date(Date.now() - (reported.length - 1 - index)).toISOString(),
      ...event,
    }));
    await this.#post("/collect", { events });
  }

  /** Sends a form, and waits for its person. */
  async submit(fields: Record<string, string>, path = "/inscricao"): Promise<Identified> {
    const body = { client_event_id: randomUUID(), url: this.#tenant.origin + path, fields };
    const answer = (await this.#post("/forms", body)) as { submission_id: string };
    return identified(this.#tenant, answer.submission_id);
  }

  async #post(path: string, body: object): Promise<unknown> {
    const response = await fetch(system().edge + path, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Origin: this.#tenant.origin,
        "User-Agent": devices["Desktop Chrome"].userAgent,
      },
      body: JSON.stringify({
        write_key: this.#tenant.write_key,
        visitor_key: this.#key,
        consent: this.consent,
        ...body,
      }),
    });
    const answer: unknown = await response.json();
    expect(response.status, JSON.stringify(answer)).toBe(200);
    return answer;
  }
}
