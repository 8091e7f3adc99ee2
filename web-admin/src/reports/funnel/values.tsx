import { useFigures as useAmounts } from "../../i18n/figures.ts";
import { useCan } from "../../session/viewer.ts";
import { TextLink } from "../../ui/TextLink.tsx";
import type { Counts, LinkedCounts } from "../queries.ts";
import { useFigures, useStrings } from "../strings.ts";
import classes from "./funnel.module.css";
import { changeOf, type Metric, metrics, sizeOf } from "./metrics.ts";

/** Writes a metric's value in its unit. */
export function useValueText() {
  const { count } = useFigures();
  const { money, typed } = useAmounts();
  return (metric: Metric, value: Counts[Metric]) => {
    if (value === null) return count(null);
    const { unit } = metrics[metric];
    if (unit === "count") return count(Number(value));
    return unit === "money" ? money(String(value)) : `${typed(String(value))}×`;
  };
}

interface ValueProps {
  metric: Metric;
  counts: Counts | LinkedCounts;
}

/** A figure. One that counts people opens them in Leads, by the selection that the server sent with it. */
export function Value({ metric, counts }: ValueProps) {
  const t = useStrings();
  const figure = useValueText()(metric, counts[metric]);
  const canList = useCan("leads.list.read");
  const { step } = metrics[metric];
  const selection = "selection" in counts ? counts.selection : null;
  if (!canList || !step || !selection || counts[metric] === 0) return figure;
  return (
    <TextLink
      to="/leads"
      search={{ figure: { ...selection, step } }}
      className={classes.opensPeople}
      aria-label={t("funnel.open", { metric: t(`metrics.${metric}`), figure })}
    >
      {figure}
    </TextLink>
  );
}

interface ChangeProps extends ValueProps {
  earlier: Counts | LinkedCounts;
  /** Leaves the earlier figure to a tooltip, where there is a percentage to show. */
  brief?: boolean;
}

/** How a figure has moved since the earlier period. It is nothing if either has no such figure. */
export function Change({ metric, counts, earlier, brief }: ChangeProps) {
  const t = useStrings();
  const { change } = useFigures();
  const valueText = useValueText();
  const now = sizeOf(counts, metric);
  const before = sizeOf(earlier, metric);
  if (now === null || before === null || (now === 0 && before === 0)) return null;

  const { share, verdict } = changeOf(metric, now, before);
  return (
    <span className={classes.change} title={`${t("funnel.was")} ${valueText(metric, earlier[metric])}`}>
      {share !== undefined && <span data-verdict={verdict}>{change(share)}</span>}{" "}
      {(!brief || share === undefined) && (
        <span>
          {t("funnel.was")} <Value metric={metric} counts={earlier} />
        </span>
      )}
    </span>
  );
}
