import { ActionIcon, Button, Group, Input, NativeSelect, Stack, TextInput } from "@mantine/core";
import { randomId } from "@mantine/hooks";
import { type Icon, IconArrowDown, IconArrowUp, IconPlus, IconX } from "@tabler/icons-react";
import type { ChangeEvent } from "react";

import { en } from "../en.ts";
import { useStrings } from "../strings.ts";
import type { Lane } from "./queries.ts";

/** The key keeps a lane's inputs with it as it moves. */
interface Row {
  key: string;
  lane: Lane;
}

export const blankLane: Lane = { name: "", externalId: "", state: "NEW" };

export function withKey(lane: Lane): Row {
  return { key: randomId(), lane };
}

const states = Object.keys(en.map.states) as Lane["state"][];

export function LaneEditor({ rows, onChange }: { rows: Row[]; onChange: (rows: Row[]) => void }) {
  const t = useStrings();

  function renderRow(row: Row, index: number) {
    const others = rows.toSpliced(index, 1);
    const number = index + 1;
    const bind = (member: keyof Lane) => ({
      "aria-label": t(`map.lane.${member}`, { number }),
      required: true,
      value: row.lane[member],
      onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => {
        onChange(rows.with(index, { ...row, lane: { ...row.lane, [member]: target.value } }));
      },
    });
    const button = (action: "up" | "down" | "remove", Symbol: Icon, possible: boolean, result: Row[]) => (
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={t(`map.lane.${action}`, { number })}
        disabled={!possible}
        onClick={() => {
          onChange(result);
        }}
      >
        <Symbol size={16} aria-hidden />
      </ActionIcon>
    );
    return (
      <Group key={row.key} gap="xs">
        <TextInput flex="2 1 9rem" placeholder={t("map.laneName")} {...bind("name")} />
        <TextInput flex="1 1 7rem" placeholder={t("map.id")} {...bind("externalId")} />
        <NativeSelect data={states.map((value) => ({ value, label: t(`map.states.${value}`) }))} {...bind("state")} />
        <Group gap={2} wrap="nowrap">
          {button("up", IconArrowUp, index > 0, others.toSpliced(index - 1, 0, row))}
          {button("down", IconArrowDown, number < rows.length, others.toSpliced(index + 1, 0, row))}
          {button("remove", IconX, rows.length > 1, others)}
        </Group>
      </Group>
    );
  }

  return (
    <Stack role="group" aria-label={t("map.lanes")} gap="xs">
      <div>
        <Input.Label labelElement="div">{t("map.lanes")}</Input.Label>
        <Input.Description>{t("map.lanesWhy")}</Input.Description>
      </div>
      {rows.map(renderRow)}
      <Button
        variant="default"
        size="xs"
        mr="auto"
        leftSection={<IconPlus size={14} aria-hidden />}
        onClick={() => {
          onChange([...rows, withKey(blankLane)]);
        }}
      >
        {t("map.addLane")}
      </Button>
    </Stack>
  );
}
