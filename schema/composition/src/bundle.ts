// The entry point of the bundle that ../script.go runs. Each function takes and returns JSON.

import { buildSchema } from "graphql";

import { admit, type Subgraph } from "./admit.ts";
import * as changes from "./changes.ts";
import type { Graph } from "./graph.ts";
import { Refusal } from "./refusal.ts";

export function compose(input: string): string {
  const { own, outside } = JSON.parse(input) as { own: Graph; outside: Subgraph[] };
  try {
    return JSON.stringify({ result: admit(own, outside) });
  } catch (error) {
    if (error instanceof Refusal) {
      return JSON.stringify({ refusal: error.message });
    }
    throw error;
  }
}

export function breakingChanges(input: string): string {
  const { before, after } = JSON.parse(input) as { before: string; after: string };
  const options = { assumeValid: true, noLocation: true };
  return JSON.stringify({ result: changes.breakingChanges(buildSchema(before, options), buildSchema(after, options)) });
}
