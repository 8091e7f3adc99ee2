import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useClient } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { useCan } from "../../session/viewer.ts";
import { CommandFields } from "../command/command.ts";
import { CommandDialog } from "../command/CommandDialog.tsx";
import { useStrings } from "../strings.ts";

const DetachMutation = graphql(
  `
    mutation DetachSubmission($id: ID!, $reason: String!, $key: String!) {
      command: detachSubmission(id: $id, reason: $reason, idempotencyKey: $key) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

export function DetachButton({ id, refresh }: { id: string; refresh: () => void }) {
  const t = useStrings();
  const client = useClient();
  const [opened, { open, close }] = useDisclosure();
  if (!useCan("leads.merges.decide")) return null;
  return (
    <>
      <Button variant="default" size="compact-xs" onClick={open}>
        {t("detach.open")}
      </Button>
      {opened && (
        <CommandDialog
          title={t("detach.title")}
          why={t("detach.why")}
          confirm={t("detach.open")}
          done={t("detach.done")}
          send={(reason, key) => client.mutation(DetachMutation, { id, reason, key })}
          {...{ close, refresh }}
        />
      )}
    </>
  );
}
