import { Card } from "../parts.tsx";
import { useFigures, useStrings } from "../strings.ts";
import { ChartFrame, PairChart } from "./ChartFrame.tsx";
import type { Line } from "./lines.ts";
import { sizeOf } from "./metrics.ts";
import { useValueText } from "./values.tsx";

const mostLines = 6;

const pairs = { money: ["spend", "revenue"], people: ["people", "enrolments"] } as const;

/** What went into each of the table's first rows, beside what came out. */
export function TopGroups({ lines }: { lines: Line[] }) {
  const t = useStrings();
  const { tick } = useFigures();
  const valueText = useValueText();
  const top = lines.slice(0, mostLines);
  if (top.length === 0) return null;

  const kind = top.some(({ counts }) => sizeOf(counts, "spend")) ? "money" : "people";
  const [input, output] = pairs[kind];
  const title = t(`top.${kind}`);
  return (
    <Card title={title}>
      <ChartFrame description={t("top.chart", { title })}>
        <PairChart
          pairs={top.map(({ name, counts }) => ({
            name,
            input: sizeOf(counts, input),
            output: sizeOf(counts, output),
          }))}
          inputLabel={t(`metrics.${input}`)}
          outputLabel={t(`metrics.${output}`)}
          write={{ value: (value) => valueText(input, value), tick }}
        />
      </ChartFrame>
    </Card>
  );
}
