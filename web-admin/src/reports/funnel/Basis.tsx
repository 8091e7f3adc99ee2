import { Group, SegmentedControl, Text } from "@mantine/core";

import type { Period } from "../period.ts";
import { useQuestion } from "../question.ts";
import { useFigures, useStrings } from "../strings.ts";
import classes from "./funnel.module.css";

/** Chooses what the figures count, and says so in words, with the days that they are compared with. */
export function Basis({ earlier }: { earlier: Period | undefined }) {
  const t = useStrings();
  const { period } = useFigures();
  const { basis, comparison, ask } = useQuestion();

  const sentences: string[] = [t(`basis.why.${basis}`)];
  if (earlier) sentences.push(t("funnel.comparedWith", { period: period(earlier.from, earlier.to) }));
  if (earlier && basis === "COHORT") sentences.push(t("funnel.longerToEnrol"));
  if (comparison && !earlier) sentences.push(t("funnel.noEarlier"));

  return (
    <Group gap="xs">
      <SegmentedControl
        size="xs"
        className={classes.choice}
        aria-label={t("basis.label")}
        value={basis}
        data={(["PERIOD", "COHORT"] as const).map((value) => ({ value, label: t(`basis.${value}`) }))}
        onChange={(chosen) => {
          ask({ basis: chosen === "COHORT" ? "cohort" : "" });
        }}
      />
      <Text size="xs" c="dimmed" flex="1 1 18rem">
        {sentences.join(" ")}
      </Text>
    </Group>
  );
}
