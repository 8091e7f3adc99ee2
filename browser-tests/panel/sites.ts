import { expect } from "@playwright/test";
import { randomUUID } from "node:crypto";

import { createProperty } from "../support/graph.ts";
import { system } from "../support/system.ts";
import type { Panel } from "./panel.ts";
import { uniqueWord } from "./visitor.ts";

/** A property of one test's own, and the pages that send for it. */
export interface Site {
  id: string;
  name: string;
  origin: string;
  writeKey: string;
}

export async function createSite(panel: Panel, tools: string[] = []): Promise<Site> {
  const word = uniqueWord();
  const [name, origin] = [`Site ${word}`, `https://${word}.example.edu.br`];
  const { id, writeKey } = await createProperty(panel.page.request, { name, origins: [origin], tools });
  return { id, name, origin, writeKey };
}

/** Sends a form until the edge answers with this status, since it hears of a change a moment after it is saved. */
export async function sendForm(
  { origin, writeKey }: Pick<Site, "origin" | "writeKey">,
  fields: Record<string, string>,
  status: number,
) {
  await expect(async () => {
    const response = await fetch(`${system().edge}/forms`, {
      method: "POST",
      headers: { "Content-Type": "application/json", Origin: origin },
      body: JSON.stringify({ write_key: writeKey, client_event_id: randomUUID(), url: `${origin}/inscricao`, fields }),
    });
    expect(response.status, await response.text()).toBe(status);
  }).toPass({ timeout: 30_000 });
}
