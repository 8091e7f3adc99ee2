import { NativeSelect, TextInput } from "@mantine/core";
import type { ChangeEvent } from "react";

import { useBusinessKeys } from "./catalogue.ts";

interface Props {
  label: string;
  /** What choosing no key means. */
  none: string;
  value: string;
  onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}

/** Offers the business keys to those who may read the catalogue. Others type one. */
export function KeyField({ none, ...props }: Props) {
  const catalogued = useBusinessKeys();
  if (!catalogued) return <TextInput placeholder={none} {...props} />;

  const keys = new Set(["", ...catalogued.map(({ key }) => key), props.value]);
  const options = [...keys].map((value) => ({ value, label: value || none }));
  return <NativeSelect data={options} {...props} />;
}
