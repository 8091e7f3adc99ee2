import { ActionIcon, Button, type ButtonProps, Menu } from "@mantine/core";
import { IconDots, IconPlus } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Client, CombinedError } from "urql";

import { type Revision, Revisions } from "../history/Revisions.tsx";
import { Dialog, FormDialog } from "./dialogs.tsx";
import { useStrings } from "./strings.ts";

export interface Action {
  label: string;
  dialog: ReactNode;
  danger?: boolean;
}

export type Open = (dialog: ReactNode) => void;

type Send = (client: Client) => PromiseLike<{ data?: unknown; error?: CombinedError }>;

type ActionButtonProps = ButtonProps & { action: Action; open: Open };

export function ActionButton({ action, open, ...look }: ActionButtonProps) {
  return (
    <Button
      {...look}
      onClick={() => {
        open(action.dialog);
      }}
    >
      {action.label}
    </Button>
  );
}

export function CreateButton(props: ActionButtonProps) {
  return <ActionButton leftSection={<IconPlus size={16} aria-hidden />} {...props} />;
}

/** Makes the action that deletes something, once it is confirmed. */
export function useDeletion() {
  const t = useStrings();
  return (name: string, why: string, send: Send): Action => ({
    label: t("delete"),
    danger: true,
    dialog: (
      <FormDialog title={t("deleteNamed", { name })} action={t("delete")} danger send={send}>
        {why}
      </FormDialog>
    ),
  });
}

interface MenuProps {
  name: string;
  /** Undefined for something that has never been saved. */
  history: Revision[] | undefined;
  actions: Action[];
  /** While a list reloads, its rows hold old versions. */
  stale: boolean;
  open: Open;
}

/** The history of one piece of configuration, and what may be done with it. */
export function RowMenu({ name, history, actions, stale, open }: MenuProps) {
  const t = useStrings();
  const past: Action | undefined = history && {
    label: t("history:title"),
    dialog: (
      <Dialog title={t("history:of", { name })} size="lg">
        <Revisions revisions={history} />
      </Dialog>
    ),
  };
  const all = past ? [past, ...actions] : actions;
  if (all.length === 0) return null;
  return (
    <Menu disabled={stale} position="bottom-end" shadow="md" withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={t("actionsFor", { name })}>
          <IconDots size={18} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={180}>
        {all.map((action) => (
          <Menu.Item
            key={action.label}
            c={action.danger ? "var(--mantine-color-red-light-color)" : undefined}
            onClick={() => {
              open(action.dialog);
            }}
          >
            {action.label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
