import { buildClientSchema, getIntrospectionQuery, type IntrospectionQuery } from "graphql";
import { useMemo } from "react";
import { useQuery } from "urql";

const introspection = getIntrospectionQuery({ inputValueDeprecation: true });

/** Asks the gateway for the schema that it serves now, which includes the fields of outside subgraphs. */
export function useLiveSchema() {
  const [{ data, error, fetching }, reload] = useQuery<IntrospectionQuery | null>({ query: introspection });
  const schema = useMemo(() => (data ? buildClientSchema(data) : undefined), [data]);
  return { schema, error, fetching, reload };
}

export type LiveSchema = ReturnType<typeof useLiveSchema>;
