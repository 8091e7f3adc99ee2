// Only ChartFrame.tsx may import this file, which brings the chart library with it.

import "@mantine/charts/styles.css";

import { BarChart, CompositeChart, type CompositeChartSeries } from "@mantine/charts";

/** Beyond this, bars are too thin to tell apart. */
const mostBars = 120;
const longestName = 18;

const look = {
  h: "100%",
  withLegend: true,
  tickLine: "none",
  strokeDasharray: 0,
  gridColor: "var(--mantine-color-default-border)",
  textColor: "var(--mantine-color-dimmed)",
} as const;

interface Writers {
  value: (value: number) => string;
  tick: (value: number) => string;
}

interface DayChartProps {
  points: { day: string; now: number; earlier?: number | null }[];
  label: string;
  earlierLabel: string | undefined;
  write: Writers & Record<"day" | "shortDay", (day: string) => string>;
  onOpen: ((day: string) => void) | undefined;
}

export function DayChart({ points, label, earlierLabel, write, onOpen }: DayChartProps) {
  const series: CompositeChartSeries[] = [
    { name: "now", label, color: "indigo.5", type: points.length > mostBars ? "area" : "bar" },
  ];
  if (earlierLabel) {
    series.push({ name: "earlier", label: earlierLabel, color: "orange.7", type: "line", strokeDasharray: "4 3" });
  }
  return (
    <CompositeChart
      {...look}
      data={points}
      dataKey="day"
      series={series}
      withLegend={series.length > 1}
      curveType="linear"
      strokeWidth={1.5}
      withDots={points.length === 1}
      maxBarWidth={40}
      composedChartProps={{ margin: { top: 8 } }}
      valueFormatter={write.value}
      xAxisProps={{ tickFormatter: write.shortDay, minTickGap: 24 }}
      yAxisProps={{ tickFormatter: write.tick, allowDecimals: false, width: 52 }}
      tooltipProps={{ labelFormatter: (day) => (typeof day === "string" ? write.day(day) : day) }}
      barProps={{
        radius: [2, 2, 0, 0],
        cursor: onOpen && "pointer",
        onClick: ({ payload }) => onOpen?.((payload as { day: string }).day),
      }}
    />
  );
}

interface PairChartProps {
  pairs: { name: string; input: number | null; output: number | null }[];
  inputLabel: string;
  outputLabel: string;
  write: Writers;
}

export function PairChart({ pairs, inputLabel, outputLabel, write }: PairChartProps) {
  return (
    <BarChart
      {...look}
      data={pairs}
      dataKey="name"
      orientation="vertical"
      gridAxis="y"
      series={[
        { name: "input", label: inputLabel, color: "indigo.5" },
        { name: "output", label: outputLabel, color: "teal.6" },
      ]}
      maxBarWidth={14}
      barChartProps={{ barGap: 1, margin: { right: 16 } }}
      barProps={{ radius: [0, 2, 2, 0] }}
      valueFormatter={write.value}
      xAxisProps={{ tickFormatter: write.tick, allowDecimals: false }}
      yAxisProps={{ tickFormatter: shorten, width: 140, interval: 0 }}
    />
  );
}

function shorten(name: string): string {
  return name.length > longestName ? `${name.slice(0, longestName - 1)}…` : name;
}
