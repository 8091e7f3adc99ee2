import { Paper } from "@mantine/core";

import { useFigures as useAmounts } from "../../i18n/figures.ts";
import { Figure, Footnote } from "../parts.tsx";
import { type Counts, steps } from "../queries.ts";
import classes from "../reports.module.css";
import { useFigures, useStrings } from "../strings.ts";

/** The funnel's figures, each above its part of the chart. */
export function Steps({ total }: { total: Counts }) {
  const t = useStrings();
  const { rate } = useFigures();
  const { money } = useAmounts();
  const most = Math.max(1, ...steps.map((step) => total[step] ?? 0));
  const heights = steps.map((step) => (100 * (total[step] ?? 0)) / most);

  function noteOf(count: number | null, index: number) {
    if (count === null) return t("funnel.noField");
    const previous = steps[index - 1];
    if (!previous || previous === "enrolments" || !total[previous]) return undefined;
    return t(`funnel.ofPrevious.${previous}`, { rate: rate(count, total[previous]) });
  }

  return (
    <Paper component="section" aria-label={t("funnel.title")} className={classes.card}>
      <dl className={classes.steps}>
        {steps.map((step, index) => (
          <Figure key={step} label={t(`steps.${step}`)} count={total[step]} note={noteOf(total[step], index)} />
        ))}
      </dl>
      <svg className={classes.funnel} viewBox="0 0 500 100" preserveAspectRatio="none" aria-hidden>
        {steps.map((step, index) => {
          const [left, height = 0, next] = [index * 100, heights[index], heights[index + 1]];
          if (total[step] === null) return null;
          return (
            <g key={step}>
              <rect x={left} y={100 - height} width={70} height={height} />
              {next !== undefined && (
                <polygon
                  points={`${left + 70},${100 - height} ${left + 100},${100 - next} ${left + 100},100 ${left + 70},100`}
                />
              )}
            </g>
          );
        })}
      </svg>
      {Number(total.revenue) > 0 && <Footnote>{t("funnel.revenue", { amount: money(total.revenue) })}</Footnote>}
    </Paper>
  );
}
