import type { ReactNode } from "react";

import classes from "./Columns.module.css";

/** Puts the submissions beside the journey, or above it on a narrow screen. */
export function Columns({ submissions, journey }: { submissions: ReactNode; journey: ReactNode }) {
  return (
    <div className={classes.columns}>
      {submissions}
      {journey}
    </div>
  );
}
