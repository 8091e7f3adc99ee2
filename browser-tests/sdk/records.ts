import { type APIRequestContext, expect } from "@playwright/test";

import { createProperty, query } from "../support/graph.ts";
import { system } from "../support/system.ts";

/** The panel's tests have the first tenant. */
export const tenant = () => system().tenants[1];

export interface Lead {
  events: {
    nodes: {
      type: string;
      occurredAt: string;
      sourceRef: string | null;
      url: string;
      referrer: string | null;
      metadata: Record<string, unknown> | null;
      session: {
        campaign: Record<"source" | "medium" | "name", string | null>;
        consent: { analytics: string; ads: string };
      };
    }[];
  };
  submissions: {
    nodes: {
      id: string;
      sourceRef: string | null;
      person: { displayName: string | null } | null;
      consent: { analytics: string; ads: string };
      fields: { key: string; value: string }[];
    }[];
  };
}

/** Returns once the edge takes the new property's key. */
export async function openProperty(admin: APIRequestContext, origins: string[], fieldMap: object[] = []) {
  const property = await createProperty(admin, {
    name: `Site ${crypto.randomUUID()}`,
    origins,
    fieldMap,
    tools: ["clarity"],
  });

  const emptyBatch = async () => {
    const body = JSON.stringify({ write_key: property.writeKey, events: [] });
    const { status } = await fetch(`${system().edge}/collect`, {
      method: "POST",
      headers: { Origin: origins[0] ?? "" },
      body,
    });
    return status;
  };
  await expect.poll(async () => [401, 403].includes(await emptyBatch())).toBe(false);
  return property;
}

/** Reads, through the gateway, the leads that were first seen on the property. */
export async function leadsOf(property: { id: string }): Promise<Lead[]> {
  const { leads } = await query<{ leads: { nodes: { id: string; property: { id: string } | null }[] } }>(
    tenant(),
    "{ leads(first: 200) { nodes { id property { id } } } }",
  );
  return Promise.all(leads.nodes.filter((lead) => lead.property?.id === property.id).map(({ id }) => readLead(id)));
}

async function readLead(id: string): Promise<Lead> {
  const { lead } = await query<{ lead: Lead }>(
    tenant(),
    `query($id: ID!) {
      lead(id: $id) {
        events(first: 200) {
          nodes {
            type occurredAt sourceRef url referrer metadata
            session { campaign { source medium name } consent { analytics ads } }
          }
        }
        submissions { nodes { id sourceRef person { displayName } consent { analytics ads } fields { key value } } }
      }
    }`,
    { id },
  );
  return lead;
}
