import { NativeSelect, TextInput } from "@mantine/core";
import type { ChangeEvent } from "react";
import { useQuery } from "urql";

import { BusinessKeysQuery } from "../properties/queries.ts";
import { useViewer } from "../session/viewer.ts";

const catalogueReaders = ["capture.catalog.read", "capture.catalog.manage", "capture.properties.manage"];

interface Props {
  label: string;
  /** What choosing no key means. */
  none: string;
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}

/** Offers the business keys to those who may read the catalogue. Others type one. */
export function KeyField({ none, ...props }: Props) {
  const reads = useViewer().permissions.some((code) => catalogueReaders.includes(code));
  const [{ data, error }] = useQuery({ query: BusinessKeysQuery, pause: !reads });
  if (!reads || error) return <TextInput placeholder={none} {...props} />;

  const catalogued = data?.catalogEntries.filter(({ catalog }) => catalog === "BUSINESS_KEY") ?? [];
  const keys = new Set(["", ...catalogued.map(({ key }) => key), props.value]);
  const options = [...keys].map((value) => ({ value, label: value || none }));
  return <NativeSelect data={options} {...props} />;
}
