import { Alert, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useNavigate } from "@tanstack/react-router";
import { useMutation } from "urql";

import { isStale, useRefusalText } from "../../refusals/refusal.ts";
import { useStrings } from "../strings.ts";
import { Due, usePreview } from "./Due.tsx";
import { ApplyMutation, SetMutation } from "./queries.ts";

export interface Change {
  kind: "save" | "apply" | "end";
  days: number | null;
}

interface Props extends Change {
  version: number;
  close: () => void;
  reload: () => void;
}

/** Counts afresh, and lets nothing that erases be confirmed until the number is on the screen. */
export function ConfirmDialog({ kind, days, version, close, reload }: Props) {
  const t = useStrings();
  const navigate = useNavigate();
  const refusalText = useRefusalText();
  const preview = usePreview(days);
  const [saving, save] = useMutation(SetMutation);
  const [applying, apply] = useMutation(ApplyMutation);
  const { error, fetching } = kind === "apply" ? applying : saving;
  const stale = !!error && isStale(error);

  function leave() {
    close();
    reload();
  }

  async function confirm() {
    if (kind === "apply") {
      const erasureId = (await apply({ version })).data?.applyRetention.id;
      if (erasureId) await navigate({ to: "/privacy/receipts/$erasureId", params: { erasureId } });
    } else if (!(await save({ version, days })).error) {
      leave();
    }
  }

  return (
    <Modal opened onClose={leave} title={t(`retention.${kind}.title`, { days })} withCloseButton={false}>
      <Stack>
        {days && <Due {...preview} />}
        <Text size="sm">{t(`retention.${kind}.why`)}</Text>
        {error && <Alert color="red">{refusalText(error)}</Alert>}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={leave}>
            {t(stale ? "reload" : "cancel")}
          </Button>
          <Button
            color={days ? "red.9" : undefined}
            loading={fetching}
            disabled={stale || (!!days && !preview.counted)}
            onClick={() => void confirm()}
          >
            {t(`retention.${kind}.confirm`)}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
