import { useTranslation } from "react-i18next";
import { useQuery } from "urql";

import { graphql } from "../../../graph/graphql.ts";
import { isKnown } from "../../../i18n/setup.ts";
import { en as common } from "../../../i18n/en.ts";
import type { Figure, Filters } from "../../filterKeys.ts";
import { en } from "../en.ts";
import { useStrings } from "../strings.ts";
import { type Condition, type Tab, valuesOf } from "./conditions.ts";

export const PropertiesQuery = graphql(`
  query FilterProperties {
    filterChoices {
      properties {
        id
        name
      }
    }
  }
`);

const noProperty = "00000000-0000-0000-0000-000000000000";

/** Puts the conditions of some filters into words. */
export function useWording(tab: Tab, filters: Filters) {
  const t = useStrings();
  const { t: tCommon, i18n } = useTranslation();
  const namesProperty = Boolean(filters.property ?? filters.figure?.propertyId);
  const [{ data }] = useQuery({ query: PropertiesQuery, pause: !namesProperty });

  function nameOf(condition: Condition): string {
    return condition.kind === "field" ? condition.key : t(`filters.names.${condition.kind}`);
  }

  function labelOf(kind: Condition["kind"], value: string): string {
    const isConsent = kind === "ads" || kind === "analytics";
    if (kind === "channel" && isKnown(common.channels, value)) return tCommon(`channels.${value}`);
    if (isConsent && isKnown(common.consent.states, value)) return tCommon(`consent.states.${value}`);
    if (kind === "enrolled") return t(`filters.enrolled.${value === "yes" ? "yes" : "no"}`);
    if (kind === "touch") return t(`filters.touch.${value === "FIRST" ? "FIRST" : "LAST"}`);
    if (kind === "property" && value === noProperty) return t("figure.noProperty");
    if (kind === "property") return data?.filterChoices.properties.find(({ id }) => id === value)?.name ?? "…";
    return value === "" ? t("filters.none") : value;
  }

  function describePeriod(from?: string | null, to?: string | null): string {
    const format = new Intl.DateTimeFormat(i18n.language, { dateStyle: "medium", timeZone: "UTC" });
    const [first, last] = [from, to].map((day) => Date.parse(day ?? ""));
    if (first && last) return format.formatRange(first, last);
    if (first) return t("filters.since", { day: format.format(first) });
    return last ? t("filters.until", { day: format.format(last) }) : "";
  }

  function describeFigure(figure: Figure): string {
    const named = (values: string[] | null | undefined, none: string) =>
      [values ?? []].flat().map((value) => (value === "" ? none : value));
    const period = describePeriod(figure.from, figure.to);
    const parts = [
      figure.step && isKnown(en.figure.steps, figure.step) && t(`figure.steps.${figure.step}`),
      figure.basis === "COHORT" ? t("figure.cohort", { period }) : period,
      ...named(figure.channels, "").map((channel) => labelOf("channel", channel)),
      ...named(figure.sources, t("figure.noSource")),
      ...named(figure.mediums, t("figure.noMedium")),
      ...named(figure.campaigns, t("figure.noCampaign")),
      ...named(figure.ads, t("figure.noAd")),
      ...named(figure.keywords, t("figure.noKeyword")),
      figure.isOther && t("figure.other"),
      figure.propertyId && labelOf("property", figure.propertyId),
      figure.fieldKey && `${figure.fieldKey}: ${figure.fieldValue ?? t("filters.any")}`,
      figure.touch === "FIRST" && t("filters.touch.FIRST"),
    ];
    return parts.filter(Boolean).join(" · ");
  }

  function describe(condition: Condition): string {
    const values = valuesOf(condition, filters, tab);
    if (condition.kind === "figure") return describeFigure(filters.figure ?? {});
    if (values.length === 0) return t("filters.any");
    if (condition.kind === "period") return describePeriod(values[0], values[1]);
    return values.map((value) => labelOf(condition.kind, value)).join(", ");
  }

  return { nameOf, labelOf, describe };
}

export type Wording = ReturnType<typeof useWording>;
