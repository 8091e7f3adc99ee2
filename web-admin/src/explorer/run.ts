export type Outcome = { status: number; milliseconds: number; body: string } | { failure: "variables" | "network" };

function parseVariables(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || "{}");
    return value instanceof Object && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Sends the text as it was typed, not through the panel's client, so that an error's line and column are the editor's. */
export async function run(query: string, variablesText: string, operationName?: string): Promise<Outcome> {
  const variables = parseVariables(variablesText);
  if (!variables) return { failure: "variables" };

  const start = performance.now();
  try {
    const response = await fetch("/graphql", {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "application/json" },
      body: JSON.stringify({ query, variables, operationName }),
    });
    const body = JSON.stringify(await response.json(), null, 2);
    return { status: response.status, milliseconds: Math.round(performance.now() - start), body };
  } catch {
    return { failure: "network" };
  }
}
