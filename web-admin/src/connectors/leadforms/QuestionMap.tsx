import { Fieldset, NativeSelect, Stack, Text } from "@mantine/core";

import { useTargets } from "../../properties/targets.ts";
import { useBusinessKeys } from "../catalogue.ts";
import { useStrings } from "../strings.ts";

interface Props {
  label: string;
  description: string;
  /** The questions that the account's check found, and those that leads have answered. One may be listed twice. */
  questions: { key: string; label: string }[];
  /** A JSON object, from the questions' keys to targets, or nothing. */
  value: string;
  onChange: (value: string) => void;
}

/** Chooses where the answer to each question of an ad platform's forms goes. */
export function QuestionMap({ label, description, questions, value, onChange }: Props) {
  const t = useStrings();
  const targets = useTargets(useBusinessKeys() ?? []);
  const mapping = new Map(Object.entries((JSON.parse(value || "{}") as Record<string, string> | null) ?? {}));
  const labels = new Map(questions.map((question) => [question.key, question.label]));
  const keys = [...new Set([...labels.keys(), ...mapping.keys()])];

  function choose(key: string, target: string) {
    const chosen = [...new Map(mapping).set(key, target)].filter(([, mapped]) => mapped);
    onChange(chosen.length > 0 ? JSON.stringify(Object.fromEntries(chosen)) : "");
  }

  function optionsFor(target: string) {
    const isOffered = !target || targets.some(({ items }) => items.some((item) => item.value === target));
    return [{ value: "", label: t("leadForms.automatic") }, ...(isOffered ? [] : [target]), ...targets];
  }

  return (
    <Fieldset legend={label}>
      <Stack gap="xs">
        <Text size="xs" c="dimmed">
          {description} {keys.length === 0 && t("leadForms.noQuestions")}
        </Text>
        {keys.map((key) => (
          <NativeSelect
            key={key}
            label={labels.get(key) ?? key}
            data={optionsFor(mapping.get(key) ?? "")}
            value={mapping.get(key) ?? ""}
            onChange={({ target }) => {
              choose(key, target.value);
            }}
          />
        ))}
      </Stack>
    </Fieldset>
  );
}
