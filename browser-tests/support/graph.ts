import { type APIRequestContext, expect } from "@playwright/test";

import { type Operator, system, type Tenant } from "./system.ts";

/** Sends a query to the gateway as the tenant's service account. Any error in the answer throws. */
export async function query<Data>(
  tenant: Tenant,
  text: string,
  variables: Record<string, unknown> = {},
): Promise<Data> {
  const response = await fetch(`${system().gateway}/graphql`, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${await accessToken(tenant)}` },
    body: JSON.stringify({ query: text, variables }),
  });
  const { data, errors } = (await response.json()) as { data: Data; errors?: unknown[] };
  if (!response.ok || errors) throw new Error(`The gateway answered ${response.status}: ${JSON.stringify(errors)}`);
  return data;
}

const tokens = new Map<string, { value: string; renewAt: number }>();

/** A token is kept for half its life, so that polling does not sign in on every try. */
export async function accessToken({ client }: Tenant): Promise<string> {
  const kept = tokens.get(client.id);
  if (kept && Date.now() < kept.renewAt) return kept.value;

  const response = await fetch(`${system().gateway}/auth/token`, {
    method: "POST",
    body: new URLSearchParams({ grant_type: "client_credentials", client_id: client.id, client_secret: client.secret }),
  });
  if (!response.ok) throw new Error(`The token request got ${response.status}: ${await response.text()}`);
  const token = (await response.json()) as { access_token: string; expires_in: number };
  tokens.set(client.id, { value: token.access_token, renewAt: Date.now() + (token.expires_in * 1000) / 2 });
  return token.access_token;
}

export async function signIn(request: APIRequestContext, operator: Operator): Promise<void> {
  await expect(await request.post(`${system().gateway}/auth/login`, { data: operator })).toBeOK();
}

/** Sends a query as whoever the request context is signed in as. */
export async function querySignedIn<Data>(request: APIRequestContext, query: string, variables = {}): Promise<Data> {
  const response = await request.post(`${system().gateway}/graphql`, { data: { query, variables } });
  const { data, errors } = (await response.json()) as { data: Data; errors?: unknown };
  expect(errors).toBeUndefined();
  return data;
}

export async function createProperty(request: APIRequestContext, input: object) {
  const { made } = await querySignedIn<{ made: { id: string; keys: { kind: string; value: string }[] } }>(
    request,
    "mutation ($input: PropertyInput!) { made: createProperty(input: $input) { id keys { kind value } } }",
    { input },
  );
  const key = (wanted: string) => made.keys.find(({ kind }) => kind === wanted)?.value ?? "";
  return { id: made.id, writeKey: key("WRITE_KEY"), formHook: `${system().edge}/hooks/forms/${key("FORM_HOOK")}` };
}
