import { useQuery } from "urql";

import { BusinessKeysQuery } from "../properties/queries.ts";
import { useViewer } from "../session/viewer.ts";

const catalogueReaders = ["capture.catalog.read", "capture.catalog.manage", "capture.properties.manage"];

/** The tenant's business keys, or undefined for somebody who cannot read the catalogue. */
export function useBusinessKeys(): { catalog: string; key: string }[] | undefined {
  const reads = useViewer().permissions.some((code) => catalogueReaders.includes(code));
  const [{ data, error }] = useQuery({ query: BusinessKeysQuery, pause: !reads });
  if (!reads || error) return undefined;
  return data?.catalogEntries.filter(({ catalog }) => catalog === "BUSINESS_KEY") ?? [];
}
