import { Button, Group, Text, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";

import { Card } from "../../ui/Card.tsx";
import { useStrings } from "../strings.ts";
import { type Change, ConfirmDialog } from "./ConfirmDialog.tsx";
import { Due, usePreview } from "./Due.tsx";

const limits = { least: 30, most: 36500 };

/** Takes digits alone: "1.095" is three years in Portuguese and about a day in English. */
function daysIn(text: string): number | null {
  const days = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  return days >= limits.least && days <= limits.most ? days : null;
}

export function Period({ saved, version, reload }: { saved: number | null; version: number; reload: () => void }) {
  const t = useStrings();
  const [text, setText] = useState(String(saved ?? ""));
  const [settled] = useDebouncedValue(text, 300);
  const [change, setChange] = useState<Change>();
  const days = daysIn(text);
  const preview = usePreview(daysIn(settled));
  const ask = (asked: Change | undefined) => () => {
    setChange(asked);
  };

  return (
    <Card title={t("retention.period")} why={t("retention.periodWhy")}>
      <Text size="sm" fw={600}>
        {saved ? t("retention.current", { days: saved }) : t("retention.unset")}
      </Text>
      <TextInput
        inputMode="numeric"
        autoComplete="off"
        label={t("retention.days")}
        error={text === settled && text !== "" && !days && t("retention.range", limits)}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
        }}
      />
      {days && <Due {...(text === settled ? preview : {})} />}
      <Group gap="xs">
        <Button disabled={!days || days === saved} onClick={ask({ kind: "save", days })}>
          {t("retention.save.open")}
        </Button>
        {saved && (
          <>
            <Button variant="default" disabled={days !== saved} onClick={ask({ kind: "apply", days: saved })}>
              {t("retention.apply.open")}
            </Button>
            <Button variant="default" onClick={ask({ kind: "end", days: null })}>
              {t("retention.end.open")}
            </Button>
          </>
        )}
      </Group>
      {change && <ConfirmDialog {...change} version={version} close={ask(undefined)} reload={reload} />}
    </Card>
  );
}
