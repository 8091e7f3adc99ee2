import { Button, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { cloneElement, useEffect, useRef, useState } from "react";

import type { MenuButtonProps } from "../../../shell/menuProps.ts";
import type { Filters } from "../../filterKeys.ts";
import { useSetFilters } from "../address.ts";
import { useStrings } from "../strings.ts";
import { Chip } from "./Chip.tsx";
import {
  activeConditions,
  type Condition,
  idOf,
  offeredConditions,
  type Tab,
  valuesOf,
  withValues,
} from "./conditions.ts";
import { useWording } from "./wording.ts";

interface Props extends Pick<MenuButtonProps, "button"> {
  tab: Tab;
  filters: Filters;
  fieldKeys: string[];
  /** Whether this takes the place of a button that has just been pressed, and so takes the focus and opens. */
  pressed: boolean;
}

/** A chip for each condition in the address, and a menu of the others. */
export default function Chips({ tab, filters, fieldKeys, button, pressed }: Props) {
  const t = useStrings();
  const setFilters = useSetFilters();
  const wording = useWording(tab, filters);
  const addButton = useRef<HTMLButtonElement>(null);
  const [added, setAdded] = useState<Condition>();
  const [opened, { open, close }] = useDisclosure();
  useEffect(() => {
    if (pressed) open();
  }, [pressed, open]);

  const active = activeConditions(tab, filters);
  const isUnused = (condition: Condition) => !active.some((other) => idOf(other) === idOf(condition));
  const chips = added && isUnused(added) ? [...active, added] : active;
  const unusedFields = fieldKeys.map((key) => ({ kind: "field" as const, key })).filter(isUnused);

  function apply(condition: Condition, values: string[]) {
    setFilters(withValues(filters, condition, values));
    forget(values.length === 0 || isUnused(condition));
  }

  /** The focus must not be lost with a chip that goes. */
  function forget(chipGoes: boolean) {
    setAdded(undefined);
    if (chipGoes) addButton.current?.focus();
  }

  const item = (condition: Condition) => (
    <Menu.Item
      key={idOf(condition)}
      onClick={() => {
        setAdded(condition);
      }}
    >
      {wording.nameOf(condition)}
    </Menu.Item>
  );

  return (
    <>
      {chips.map((condition) => (
        <Chip
          key={idOf(condition)}
          {...{ tab, condition, wording }}
          values={valuesOf(condition, filters, tab)}
          isNew={condition === added}
          apply={(values) => {
            apply(condition, values);
          }}
          cancel={() => {
            forget(isUnused(condition));
          }}
        />
      ))}
      <Menu
        shadow="md"
        withInitialFocusPlaceholder={false}
        position="bottom-start"
        returnFocus={!added}
        opened={opened}
        onOpen={open}
        onClose={close}
      >
        <Menu.Target>{cloneElement(button, { ref: addButton, autoFocus: pressed })}</Menu.Target>
        <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
          {unusedFields.map(item)}
          {unusedFields.length > 0 && <Menu.Divider />}
          {offeredConditions(tab, filters).filter(isUnused).map(item)}
        </Menu.Dropdown>
      </Menu>
      {active.length > 0 && (
        <Button
          variant="subtle"
          size="xs"
          onClick={() => {
            setFilters({ columns: filters.columns });
            forget(true);
          }}
        >
          {t("filters.clear")}
        </Button>
      )}
    </>
  );
}
