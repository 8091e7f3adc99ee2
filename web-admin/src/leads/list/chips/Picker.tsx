import { Button, Checkbox, Group, Loader, Radio, Stack, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useFocusTrap } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { type ChangeEvent, type SubmitEvent, useId, useState } from "react";

import { useStrings } from "../strings.ts";
import classes from "./chips.module.css";
import { type Choice, maxChoices, searchableKinds, useChoices } from "./choices.ts";
import { type Condition, type Tab, takesSeveral } from "./conditions.ts";
import type { Wording } from "./wording.ts";

/** The most values that the graph takes in one condition. */
const maxValues = 50;

interface Props {
  tab: Tab;
  condition: Condition;
  wording: Wording;
  values: string[];
  change: (values: string[]) => void;
  done: () => void;
}

/** Chooses the values of one condition. The list is read again only when it closes, since each read is logged. */
export function Picker(props: Props) {
  const t = useStrings();
  const trapFocus = useFocusTrap();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    props.done();
  }

  return (
    <form ref={trapFocus} onSubmit={submit}>
      <Stack gap="xs">
        {props.condition.kind === "period" ? <Days {...props} /> : <Values {...props} />}
        <Button type="submit" size="xs" ml="auto">
          {t("filters.done")}
        </Button>
      </Stack>
    </form>
  );
}

function Days({ values: [from = "", to = ""], change }: Props) {
  const t = useStrings();
  return (
    <>
      <TextInput
        type="date"
        label={t("filters.from")}
        value={from}
        max={to}
        onChange={({ target }) => {
          change([target.value, to]);
        }}
      />
      <TextInput
        type="date"
        label={t("filters.to")}
        value={to}
        min={from}
        onChange={({ target }) => {
          change([from, target.value]);
        }}
      />
    </>
  );
}

function Values({ tab, condition, wording, values, change }: Props) {
  const t = useStrings();
  const group = useId();
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed.trim(), 200);
  const [chosenAtFirst] = useState(values);
  const { choices, failed } = useChoices(condition, search);
  const several = takesSeveral(condition, tab);
  const Input = several ? Checkbox : Radio;

  // A chosen value is always offered, so that it can be dropped. So is a typed one: a visit's campaign must be spelled
  // as its link had it, and the reports may count a value under no name.
  const isListed = (value: string) => choices?.some((choice) => choice.value === value);
  const unlisted = [...new Set([...chosenAtFirst, ...values])].filter((value) => !isListed(value));
  const offersTyped = search && !isListed(search) && !unlisted.includes(search) && (!several || choices?.length === 0);
  const options: Choice[] = [
    ...unlisted.map((value) => ({ value })),
    ...(choices ?? []),
    ...(offersTyped ? [{ value: search, label: t("filters.typed", { text: search }) }] : []),
  ];

  function toggle({ target: { value, checked } }: ChangeEvent<HTMLInputElement>) {
    const others = several ? values.filter((other) => other !== value) : [];
    change(checked ? [...others, value] : others);
  }

  return (
    <>
      {searchableKinds.includes(condition.kind) && (
        <TextInput
          aria-label={t("filters.search")}
          placeholder={t("filters.search")}
          autoComplete="off"
          maxLength={255}
          leftSection={<IconSearch size={14} aria-hidden />}
          value={typed}
          onChange={({ target }) => {
            setTyped(target.value);
          }}
        />
      )}
      <div role="group" aria-label={wording.nameOf(condition)} className={classes.options}>
        {options.map(({ value, label }) => (
          <Input
            key={value}
            name={group}
            value={value}
            label={label ?? wording.labelOf(condition.kind, value)}
            checked={values.includes(value)}
            disabled={values.length >= maxValues && !values.includes(value)}
            onChange={toggle}
          />
        ))}
      </div>
      <Group role="status" fz="xs" c="dimmed">
        {!choices && !failed && <Loader size="xs" />}
        {failed && <Text inherit>{t("filters.failed")}</Text>}
        {choices && options.length === 0 && t("filters.nothing")}
        {choices?.length === maxChoices && t("filters.capped")}
      </Group>
    </>
  );
}
