import { en } from "./en.ts";
import { useStrings } from "./strings.ts";

export interface TargetGroup {
  group: string;
  items: { value: string; label: string }[];
}

const kinds = Object.keys(en.targets.kinds) as (keyof typeof en.targets.kinds)[];
const consents = ["both", "ads", "analytics"] as const;

/** Where a field map may send a field, given the tenant's catalogue entries. */
export function useTargets(entries: { catalog: string; key: string }[]): TargetGroup[] {
  const t = useStrings();
  const businessKeys = entries.filter(({ catalog }) => catalog === "BUSINESS_KEY");
  return [
    { group: t("targets.personal"), items: kinds.map((value) => ({ value, label: t(`targets.kinds.${value}`) })) },
    { group: t("targets.business"), items: businessKeys.map(({ key }) => ({ value: key, label: key })) },
    {
      group: t("targets.consent"),
      items: consents.map((part) => ({ value: `consent:${part}`, label: t(`targets.consents.${part}`) })),
    },
    { group: t("targets.other"), items: [{ value: "ignore", label: t("targets.ignore") }] },
  ].filter(({ items }) => items.length > 0);
}
