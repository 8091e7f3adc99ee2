import { Button, Checkbox, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { getHotkeyHandler, useHotkeys } from "@mantine/hooks";
import { type KeyboardEventHandler, useState } from "react";
import { useClient } from "urql";

import { useCan } from "../../session/viewer.ts";
import { CommandDialog } from "../command/CommandDialog.tsx";
import { Clues, Signal } from "../evidence.tsx";
import classes from "../merges.module.css";
import { Key, moveKeys, type Shortcut } from "../queue/keys.tsx";
import { useStrings } from "../strings.ts";
import { Names } from "./Names.tsx";
import { OpenedPair } from "./OpenedPair.tsx";
import { type Household, membersOf, type Pair, RejectMutation } from "./queries.ts";

interface Props {
  household: Household;
  incomplete: boolean;
  fetching: boolean;
  refresh: () => void;
  move: (by: number) => void;
}

/** One household's pairs. Those that stay ticked are rejected together, and any can be opened and decided alone. */
export function HouseholdReview({ household, incomplete, fetching, refresh, move }: Props) {
  const t = useStrings();
  const client = useClient();
  const decides = useCan("leads.merges.decide");
  const [unticked, setUnticked] = useState<string[]>([]);
  const [opened, setOpened] = useState<string>();
  // The ids are fixed when the dialog opens, so it rejects only what the operator had in front of them.
  const [rejecting, setRejecting] = useState<string[]>();
  const shown = household.candidates;
  const ticked = shown.map(({ id }) => id).filter((id) => !unticked.includes(id));
  const isOpen = shown.some(({ id }) => id === opened);

  function startRejecting() {
    if (decides && ticked.length > 0) setRejecting(ticked);
  }
  const busy = fetching || isOpen || rejecting !== undefined;
  const keys: Shortcut[] = busy ? [] : [...moveKeys(move), ["R", startRejecting]];
  useHotkeys(keys);
  // Those are deaf while any input has the focus, even a checkbox.
  const onCheckboxKey = getHotkeyHandler(keys);

  if (opened && isOpen) {
    return (
      <OpenedPair
        id={opened}
        close={() => {
          setOpened(undefined);
        }}
        {...{ fetching, refresh, move }}
      />
    );
  }

  return (
    <Paper component="section" aria-label={t("households.selected")} p="lg">
      <Stack>
        <div>
          <Title order={2}>{t("households.title", { count: membersOf(household).length })}</Title>
          <Text size="xs" c="dimmed" mt={2}>
            {t(decides ? "households.why" : "households.whyReadOnly")}
          </Text>
        </div>
        <ul className={classes.relatives}>
          {shown.map((pair) => (
            <PairRow
              key={pair.id}
              pair={pair}
              incomplete={incomplete}
              ticked={decides ? ticked.includes(pair.id) : undefined}
              tick={(on) => {
                setUnticked(on ? unticked.filter((id) => id !== pair.id) : [...unticked, pair.id]);
              }}
              onKeyDown={onCheckboxKey}
              open={() => {
                setOpened(pair.id);
              }}
            />
          ))}
        </ul>
        {household.candidateCount > shown.length && (
          <Text size="sm">{t("households.cut", { shown: shown.length, all: household.candidateCount })}</Text>
        )}
        {decides && (
          <Button
            ml="auto"
            aria-keyshortcuts="R"
            rightSection={<Key name="R" />}
            disabled={fetching || ticked.length === 0}
            onClick={startRejecting}
          >
            {t("households.reject", { count: ticked.length })}
          </Button>
        )}
      </Stack>
      {rejecting && (
        <CommandDialog
          title={t("households.reject", { count: rejecting.length })}
          why={t("households.rejectWhy")}
          confirm={t("reject.confirm")}
          done={t("households.rejected", { count: rejecting.length })}
          send={(reason, key) => client.mutation(RejectMutation, { ids: rejecting, reason, key })}
          whenStale={t("households.stale")}
          refresh={refresh}
          close={() => {
            setRejecting(undefined);
          }}
        />
      )}
    </Paper>
  );
}

interface PairRowProps {
  pair: Pair;
  incomplete: boolean;
  /** Undefined for an operator who may not decide. */
  ticked: boolean | undefined;
  tick: (on: boolean) => void;
  onKeyDown: KeyboardEventHandler<HTMLElement>;
  open: () => void;
}

function PairRow({ pair, incomplete, ticked, tick, onKeyDown, open }: PairRowProps) {
  const t = useStrings();
  const label = (
    <Text span size="sm" fw={550} id={pair.id}>
      <Names people={[pair.a, pair.b]} incomplete={incomplete} />
    </Text>
  );
  return (
    <li>
      {ticked !== undefined && (
        <Checkbox
          mt={2}
          aria-labelledby={pair.id}
          checked={ticked}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            tick(target.checked);
          }}
        />
      )}
      <Stack gap={2} flex={1} miw={0}>
        {label}
        <Group gap="0.125rem 0.5rem">
          <Text size="xs" c="dimmed">
            <Signal {...pair} />
          </Text>
          <Clues clues={pair.clues} />
        </Group>
      </Stack>
      <Button variant="default" size="compact-xs" aria-describedby={pair.id} onClick={open}>
        {t("households.open")}
      </Button>
    </li>
  );
}
