import { CloseButton, Popover, Text, UnstyledButton } from "@mantine/core";
import { useRef, useState } from "react";

import { useStrings } from "../strings.ts";
import classes from "./chips.module.css";
import type { Condition, Tab } from "./conditions.ts";
import { Picker } from "./Picker.tsx";
import type { Wording } from "./wording.ts";

interface Props {
  tab: Tab;
  condition: Condition;
  wording: Wording;
  values: string[];
  /** A chip that has just been added starts with its picker open. */
  isNew: boolean;
  apply: (values: string[]) => void;
  /** Called when the picker closes with nothing changed. */
  cancel: () => void;
}

/** One condition of a list. Closing its picker applies what was chosen, and Escape discards it. */
export function Chip({ tab, condition, wording, values, isNew, apply, cancel }: Props) {
  const t = useStrings();
  const button = useRef<HTMLButtonElement>(null);
  const [draft, setDraft] = useState(isNew ? values : undefined);
  const name = wording.nameOf(condition);
  const description = wording.describe(condition);

  function close(chosen: string[]) {
    setDraft(undefined);
    button.current?.focus();
    if (JSON.stringify(chosen) === JSON.stringify(values)) cancel();
    else apply(chosen);
  }

  const words = (
    <>
      <Text span inherit c="dimmed">
        {name}:
      </Text>{" "}
      {description}
    </>
  );

  return (
    <div className={classes.chip}>
      {condition.kind === "figure" ? (
        <span className={classes.figure}>{words}</span>
      ) : (
        <Popover
          opened={Boolean(draft)}
          onDismiss={() => {
            close(draft ?? values);
          }}
          closeOnEscape={false}
          position="bottom-start"
          width={288}
          shadow="md"
        >
          <Popover.Target>
            <UnstyledButton
              ref={button}
              className={classes.words}
              title={description}
              onClick={() => {
                if (draft) close(draft);
                else setDraft(values);
              }}
            >
              {words}
            </UnstyledButton>
          </Popover.Target>
          <Popover.Dropdown
            p="sm"
            onKeyDown={({ key }) => {
              if (key === "Escape") close(values);
            }}
          >
            {draft && (
              <Picker
                {...{ tab, condition, wording }}
                values={draft}
                change={setDraft}
                done={() => {
                  close(draft);
                }}
              />
            )}
          </Popover.Dropdown>
        </Popover>
      )}
      <CloseButton
        size="sm"
        aria-label={t("filters.remove", { name })}
        onClick={() => {
          apply([]);
        }}
      />
    </div>
  );
}
