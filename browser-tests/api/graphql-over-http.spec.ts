import { expect, test } from "@playwright/test";
import { auditServer } from "graphql-http";

import { accessToken } from "../support/graph.ts";
import { system } from "../support/system.ts";

test("the gateway passes the GraphQL over HTTP audit", async () => {
  const { gateway, tenants } = system();
  const token = await accessToken(tenants[0]);

  const results = await auditServer({
    url: `${gateway}/graphql`,
    fetchFn: (url: string, init?: RequestInit) => {
      const headers = new Headers(init?.headers);
      headers.set("Authorization", `Bearer ${token}`);
      return fetch(url, { ...init, headers });
    },
  });

  const required = results.filter(({ name }) => /^(MUST|SHOULD)/.test(name));
  expect(required.length).toBeGreaterThan(30);
  expect(required.flatMap((result) => (result.status === "ok" ? [] : `${result.name}: ${result.reason}`))).toEqual([]);
});
