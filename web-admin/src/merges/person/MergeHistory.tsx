import { Badge, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useClient } from "urql";

import { graphql } from "../../graph/graphql.ts";
import { shortId } from "../../leads/naming.ts";
import { useCan } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { CommandFields } from "../command/command.ts";
import { CommandDialog } from "../command/CommandDialog.tsx";
import { Confidence, Ruling, Signal } from "../evidence.tsx";
import type { Merge } from "../queries.ts";
import { useStrings } from "../strings.ts";

const UnmergeMutation = graphql(
  `
    mutation UnmergePeople($id: ID!, $reason: String!, $key: String!) {
      command: unmergePeople(mergeId: $id, reason: $reason, idempotencyKey: $key) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

/** What has made this person one, newest first. */
export function MergeHistory({ merges, refresh }: { merges: Merge[]; refresh: () => void }) {
  const t = useStrings();
  if (merges.length === 0) return null;
  return (
    <Stack component="section" aria-label={t("history.title")} gap="sm">
      <Title order={2}>{t("history.title")}</Title>
      {merges.map((merge) => (
        <Entry key={merge.id} merge={merge} refresh={refresh} />
      ))}
    </Stack>
  );
}

function Entry({ merge, refresh }: { merge: Merge; refresh: () => void }) {
  const t = useStrings();
  const client = useClient();
  const [opened, { open, close }] = useDisclosure();
  // A submission that joined is taken back with Detach, on its own card.
  const undoable = useCan("leads.merges.decide") && !merge.undone && merge.absorbedId !== null;

  function title() {
    if (merge.absorbedId === null) return t("history.joined");
    const id = shortId(merge.absorbedId);
    if (merge.absorbedName === null) return t("history.absorbedUnnamed", { id });
    return t("history.absorbed", { name: merge.absorbedName, id });
  }

  return (
    <Paper component="article" p="md">
      <Stack gap={4}>
        <Group justify="space-between">
          <Title order={3}>{title()}</Title>
          {merge.undone && <Badge>{t("history.undone")}</Badge>}
          {undoable && (
            <Button variant="default" size="compact-xs" onClick={open}>
              {t("unmerge.open")}
            </Button>
          )}
        </Group>
        <Text size="sm">
          <Signal signal={merge.signal} />
          {merge.signal !== "manual" && (
            <Text span inherit c="dimmed">
              {" · "}
              <Confidence {...merge} />
            </Text>
          )}
        </Text>
        {merge.ruling ? (
          <Ruling ruling={merge.ruling} />
        ) : (
          <Text size="sm" c="dimmed">
            {t("history.matcher")}, <DateTime at={merge.at} />
          </Text>
        )}
        {merge.undoneBy && (
          <Group gap={4}>
            {t("history.undone")}: <Ruling ruling={merge.undoneBy} />
          </Group>
        )}
      </Stack>
      {opened && (
        <CommandDialog
          title={t("unmerge.title")}
          why={t("unmerge.why")}
          confirm={t("unmerge.open")}
          done={t("unmerge.done")}
          send={(reason, key) => client.mutation(UnmergeMutation, { id: merge.id, reason, key })}
          {...{ close, refresh }}
        />
      )}
    </Paper>
  );
}
