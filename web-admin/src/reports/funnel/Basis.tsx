import { Group, Radio, Text } from "@mantine/core";

import type { Period } from "../period.ts";
import { useQuestion } from "../question.ts";
import { useFigures, useStrings } from "../strings.ts";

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
    <div>
      <Group role="radiogroup" aria-label={t("basis.label")} gap="0.5rem 1.5rem">
        {(["PERIOD", "COHORT"] as const).map((choice) => (
          <Radio
            key={choice}
            name="basis"
            fw={550}
            label={t(`basis.${choice}`)}
            checked={choice === basis}
            onChange={() => {
              ask({ basis: choice === "COHORT" ? "cohort" : "" });
            }}
          />
        ))}
      </Group>
      <Text size="xs" c="dimmed" mt={6}>
        {sentences.join(" ")}
      </Text>
    </div>
  );
}
