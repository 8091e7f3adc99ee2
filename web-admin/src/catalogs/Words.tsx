import { Badge, Code, Text } from "@mantine/core";
import { IconListDetails } from "@tabler/icons-react";

import { ActionButton, CreateButton } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import { useCan } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { type Column, RecordTable } from "../ui/RecordTable.tsx";
import { Notice } from "../ui/states.tsx";
import { AddDialog, RemoveDialog } from "./dialogs.tsx";
import type { Catalog, Catalogs, Entry } from "./queries.ts";
import { useStrings } from "./strings.ts";

type Word = Pick<Catalogs["vocabulary"][number], "source" | "firstSeenAt"> & { id: string; entry?: Entry };

/** The tenant's own words come first, and from its entries, which the vocabulary follows a moment later. */
function wordsOf({ catalogEntries, vocabulary }: Catalogs, catalog: Catalog): Word[] {
  const known = new Map(vocabulary.filter((word) => word.catalog === catalog).map((word) => [word.key, word]));
  const own = new Map(catalogEntries.filter((entry) => entry.catalog === catalog).map((entry) => [entry.key, entry]));
  return [
    ...[...own].map(([id, entry]): Word => ({
      id,
      entry,
      source: "TENANT",
      firstSeenAt: known.get(id)?.firstSeenAt ?? null,
    })),
    ...[...known]
      .filter(([id, { source }]) => source !== "TENANT" && !own.has(id))
      .map(([id, word]) => ({ id, ...word })),
  ];
}

export function Words({ catalog, data, reload }: { catalog: Catalog; data: Catalogs; reload: () => void }) {
  const t = useStrings();
  const manages = useCan("capture.catalog.manage");
  const { open, dialog } = useDialog(reload);
  const words = wordsOf(data, catalog);

  const columns: Column<Word>[] = [
    { title: t("key"), width: 25, cell: ({ id }) => <Code style={{ overflowWrap: "anywhere" }}>{id}</Code> },
    { title: t("label"), width: 25, cell: ({ entry }) => entry?.label },
    {
      title: t("source"),
      width: 16,
      cell: ({ source }) => <Badge color={source === "TENANT" ? "indigo" : "gray"}>{t(`sources.${source}`)}</Badge>,
    },
  ];
  if (catalog !== "EVENT_TYPE") {
    columns.push({
      title: t("firstSeen"),
      width: 21,
      cell: ({ firstSeenAt }) =>
        firstSeenAt ? (
          <DateTime at={firstSeenAt} />
        ) : (
          <Text inherit c="dimmed">
            {t("notSeen")}
          </Text>
        ),
    });
  }
  if (manages) {
    columns.push({
      title: t("actions"),
      width: 13,
      cell: ({ entry }) =>
        entry && (
          <ActionButton
            variant="default"
            size="xs"
            w="fit-content"
            action={{ label: t("remove"), dialog: <RemoveDialog entry={entry} /> }}
            open={open}
          />
        ),
    });
  }

  return (
    <Card
      flush
      title={t(`${catalog}.title`)}
      why={t(`${catalog}.why`)}
      action={
        manages && (
          <CreateButton action={{ label: t(`${catalog}.add`), dialog: <AddDialog catalog={catalog} /> }} open={open} />
        )
      }
    >
      {words.length === 0 ? (
        <Notice icon={IconListDetails} title={t("empty")} />
      ) : (
        <RecordTable label={t(`${catalog}.title`)} columns={columns} rows={words} />
      )}
      {dialog}
    </Card>
  );
}
