import { initGraphQLTada } from "gql.tada";

import type { introspection } from "./schema.d.ts";

/** Types a query from the composed schema. */
export const graphql = initGraphQLTada<{
  introspection: introspection;
  disableMasking: true;
  scalars: {
    ID: string;
    Time: string;
    Date: string;
    Decimal: string;
    Percentage: string;
    JSON: Record<string, unknown>;
  };
}>();

export type { ResultOf, VariablesOf } from "gql.tada";
