import { useInViewport } from "@mantine/hooks";
import { lazy, type ReactNode, Suspense, useState } from "react";

import classes from "./funnel.module.css";

const charts = () => import("./charts.tsx");

export const DayChart = lazy(async () => ({ default: (await charts()).DayChart }));

export const PairChart = lazy(async () => ({ default: (await charts()).PairChart }));

/** Keeps a chart's place until it is scrolled to. The library is heavy, and Reports is the first page of many. */
export function ChartFrame({ description, children }: { description: string; children: ReactNode }) {
  const { ref, inViewport } = useInViewport();
  const [wasSeen, setWasSeen] = useState(false);
  if (inViewport && !wasSeen) setWasSeen(true);
  return (
    <figure ref={ref} className={classes.chart} aria-label={description}>
      <Suspense>{wasSeen && children}</Suspense>
    </figure>
  );
}
