import { NativeSelect } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { useQuery } from "urql";

import { Card, Download, Footnote } from "../parts.tsx";
import { type Grouping, levels } from "../path.ts";
import { ChoicesQuery, type Funnel } from "../queries.ts";
import { useQuestion } from "../question.ts";
import { useFigures, useStrings } from "../strings.ts";
import { GroupTable } from "./GroupTable.tsx";
import type { Line } from "./lines.ts";
import { type Metric, moneyMetrics } from "./metrics.ts";
import { Narrowing } from "./Narrowing.tsx";

const views = ["costs", "steps"] as const;

/** A phone shows two columns at a time, so people and enrolments come first there. */
function columnsOf(view: (typeof views)[number], steps: Metric[], isPhone: boolean): Metric[] {
  const results: Metric[] = ["people", "enrolments"];
  if (view === "steps") return isPhone ? [...new Set([...results, ...steps])] : steps;
  return isPhone ? [...results, ...moneyMetrics, "visits"] : ["visits", ...results, ...moneyMetrics];
}

interface Props {
  funnel: Funnel;
  by: Grouping;
  lines: Line[];
  steps: Metric[];
}

/** The funnel of each channel, source, campaign, ad, keyword, property or value of a field. */
export function Groups({ funnel, by, lines, steps }: Props) {
  const t = useStrings();
  const { count } = useFigures();
  const { search, ask } = useQuestion();
  const isPhone = useMediaQuery("(width < 48em)", false, { getInitialValueInEffect: false });
  const { other, groupsLeftOut, csv } = funnel.groups;
  const view = search.view === "steps" ? "steps" : "costs";

  const everyCounts = [...lines.map((line) => line.counts), ...(other ? [other] : [])];
  const isCounted = (metric: Metric) => everyCounts.some((counts) => counts[metric] !== null);
  const columns = columnsOf(view, steps, isPhone).filter(isCounted);
  const losesSpend = view === "costs" && Number(funnel.days.total.spend) > 0 && !isCounted("spend");

  return (
    <Card
      title={t("groups.title")}
      aside={
        <>
          <GroupBy />
          <NativeSelect
            size="xs"
            aria-label={t("groups.view")}
            value={view}
            data={views.map((value) => ({ value, label: t(`groups.views.${value}`) }))}
            onChange={({ target }) => {
              ask({ view: target.value });
            }}
          />
          <Download name={t("groups.title")} file={`funnel_${by}`} csv={csv} />
        </>
      }
    >
      {/* On a phone, the chips above the figures are out of sight by now. */}
      {isPhone && <Narrowing px="md" pb="xs" />}
      <GroupTable funnel={funnel} by={by} lines={lines} columns={columns} />
      {losesSpend && <Footnote>{t("money.notSplit")}</Footnote>}
      {groupsLeftOut > 0 && <Footnote>{t("groups.truncated", { rows: count(lines.length) })}</Footnote>}
      {other && <Footnote>{t("other.why")}</Footnote>}
    </Card>
  );
}

const fieldPrefix = "field:";

/** Grouping by a field also narrows the whole report to it, since the graph takes one field at a time. */
function GroupBy() {
  const t = useStrings();
  const { search, by, ask } = useQuestion();
  const [{ data }] = useQuery({ query: ChoicesQuery });
  const keys = search.field ? [search.field] : (data?.reportChoices.fieldKeys ?? []);

  return (
    <NativeSelect
      size="xs"
      aria-label={t("groups.by")}
      value={by === "field" ? fieldPrefix + (search.field ?? "") : by}
      data={[
        ...[...levels, "property" as const].map((value) => ({ value, label: t(`groups.names.${value}`) })),
        ...keys.map((key) => ({ value: fieldPrefix + key, label: key })),
      ]}
      onChange={({ target: { value } }) => {
        ask(value.startsWith(fieldPrefix) ? { by: "field", field: value.slice(fieldPrefix.length) } : { by: value });
      }}
    />
  );
}
