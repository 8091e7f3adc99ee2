import { type Client, CombinedError } from "urql";
import { expect, test, vi } from "vitest";

import { fetchDossier } from "./fetchDossier.ts";

function clientAnswering(...answers: object[]) {
  const query = vi.fn();
  for (const answer of answers) query.mockResolvedValueOnce(answer);
  return { query, client: { query } as unknown as Client };
}

const answer = (parts: object) => ({ data: { subjectAccess: { id: "ana", requestId: "r1", ...parts } } });

const first = answer({
  identity: { tables: { people: [{ id: "ana" }], consent: { ads: "denied" } }, next: null },
  tracking: { tables: { orders: [], events: [{ n: 1 }, { n: 2, url: "a\nb" }] }, next: "t1" },
  connectors: { tables: { deliveries: [] }, next: null },
});

test("the parts of one request are joined into one file", async () => {
  const { client, query } = clientAnswering(
    first,
    answer({ tracking: { tables: { events: [{ n: 3 }] }, next: "t2" } }),
    answer({ tracking: { tables: { events: [], leads: [{ id: "l" }] }, next: null } }),
  );

  const file = await fetchDossier(client, "ana");

  if ("error" in file) throw new Error("there is no file");
  expect(JSON.parse(await new Blob(file.services).text())).toEqual({
    identity: { people: [{ id: "ana" }], consent: { ads: "denied" } },
    tracking: { orders: [], events: [{ n: 1 }, { n: 2, url: "a\nb" }, { n: 3 }], leads: [{ id: "l" }] },
    connectors: { deliveries: [] },
  });
  expect(query.mock.lastCall?.[1]).toMatchObject({
    requestId: "r1",
    identity: false,
    tracking: true,
    trackingAfter: "t2",
    connectors: false,
  });
});

test("there is no file if a later part fails", async () => {
  const error = new CombinedError({ graphQLErrors: ["tracking is unavailable"] });

  expect(await fetchDossier(clientAnswering(first, { error }).client, "ana")).toEqual({ error });
});
