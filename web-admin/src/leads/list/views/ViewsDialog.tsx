import { ActionIcon, Alert, Button, Group, Modal, Stack, Text, TextInput } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";
import { type SubmitEvent, useRef, useState } from "react";
import { useMutation, useQuery } from "urql";

import { useRefusalText } from "../../../refusals/refusal.ts";
import { useStrings } from "../strings.ts";
import { DeleteViewMutation, SaveViewMutation, ViewsQuery } from "./queries.ts";

/** Saves the current settings under a name, and deletes the views that are no longer wanted. */
export default function ViewsDialog({ settings, close }: { settings: string; close: () => void }) {
  const t = useStrings();
  const refusalText = useRefusalText();
  const nameInput = useRef<HTMLInputElement>(null);
  const [name, setName] = useState("");
  const [{ data }, reload] = useQuery({ query: ViewsQuery });
  const [saving, saveView] = useMutation(SaveViewMutation);
  const [deleting, deleteView] = useMutation(DeleteViewMutation);
  const error = saving.error ?? deleting.error;

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const answer = await saveView({ name, settings });
    if (!answer.error) close();
  }

  async function remove(id: string) {
    await deleteView({ id });
    nameInput.current?.focus();
    reload();
  }

  return (
    <Modal opened onClose={close} title={t("views.dialog")} withCloseButton={false}>
      <form onSubmit={(event) => void save(event)}>
        <Stack>
          <Stack gap={0}>
            {data?.savedViews.map((view) => (
              <Group key={view.id} justify="space-between" wrap="nowrap">
                <Text size="sm" truncate>
                  {view.name}
                </Text>
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  aria-label={t("views.delete", { name: view.name })}
                  onClick={() => void remove(view.id)}
                >
                  <IconTrash size={16} aria-hidden />
                </ActionIcon>
              </Group>
            ))}
          </Stack>
          <TextInput
            ref={nameInput}
            data-autofocus
            required
            withAsterisk={false}
            maxLength={120}
            autoComplete="off"
            label={t("views.name")}
            description={t("views.nameWhy")}
            value={name}
            onChange={({ target }) => {
              setName(target.value);
            }}
          />
          {error && <Alert color="red">{refusalText(error)}</Alert>}
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={close}>
              {t("views.close")}
            </Button>
            <Button type="submit" loading={saving.fetching}>
              {t("views.save")}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
