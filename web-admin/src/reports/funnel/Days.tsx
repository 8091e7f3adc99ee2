import { NativeSelect } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";

import { useCan, useDates } from "../../session/viewer.ts";
import { Card, Download } from "../parts.tsx";
import type { Funnel } from "../queries.ts";
import { useQuestion } from "../question.ts";
import { useFigures, useStrings } from "../strings.ts";
import { ChartFrame, DayChart } from "./ChartFrame.tsx";
import { type Metric, metrics, sizeOf } from "./metrics.ts";
import { useValueText } from "./values.tsx";

/** One figure for each day, over the same figure of the earlier period. */
export function Days({ funnel: { days, earlierDays }, choices }: { funnel: Funnel; choices: Metric[] }) {
  const t = useStrings();
  const { shortDay, tick } = useFigures();
  const { calendarDate } = useDates();
  const valueText = useValueText();
  const navigate = useNavigate();
  const canList = useCan("leads.list.read");
  const { search, comparison, ask } = useQuestion();
  const metric = choices.find((choice) => choice === search.chart) ?? "people";
  const label = t(`metrics.${metric}`);

  const points = days.rows.map(({ day, counts }, index) => {
    const earlier = earlierDays?.rows[index];
    return { day: day ?? "", now: sizeOf(counts, metric) ?? 0, earlier: earlier && sizeOf(earlier.counts, metric) };
  });
  const peak = points.reduce((most, point) => (point.now > most.now ? point : most));
  const description = t("days.chart", {
    metric: label,
    most: valueText(metric, peak.now),
    day: calendarDate(peak.day),
  });

  const { step } = metrics[metric];
  const { selection } = days.total;
  const openDay =
    canList && step && selection
      ? (day: string) => void navigate({ to: "/leads", search: { figure: { ...selection, step, from: day, to: day } } })
      : undefined;

  return (
    <Card
      title={t("days.title")}
      aside={
        <>
          <NativeSelect
            size="xs"
            aria-label={t("days.metric")}
            value={metric}
            data={choices.map((value) => ({ value, label: t(`metrics.${value}`) }))}
            onChange={({ target }) => {
              ask({ chart: target.value });
            }}
          />
          <Download name={t("days.title")} file="funnel_day" csv={days.csv} />
        </>
      }
    >
      <ChartFrame description={description}>
        <DayChart
          points={points}
          label={label}
          earlierLabel={earlierDays && comparison && t(`filters.${comparison}`)}
          write={{ value: (value) => valueText(metric, value), tick, day: calendarDate, shortDay }}
          onOpen={openDay}
        />
      </ChartFrame>
    </Card>
  );
}
