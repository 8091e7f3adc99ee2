import { Badge, Text } from "@mantine/core";

import { useDates } from "../../session/viewer.ts";
import type { Column } from "../../ui/RecordTable.tsx";
import { Captioned } from "../parts.tsx";
import { useStrings } from "../strings.ts";
import type { Import } from "./queries.ts";

const colors = { READING: "indigo", STORED: "teal", INTERRUPTED: "red" };

/** The columns with which a list of files begins, whatever their rows are. */
export function useFileColumns(): Column<Import>[] {
  const t = useStrings();
  const { dateTime } = useDates();
  return [
    {
      title: t("imports.file"),
      width: 32,
      cell: ({ fileName, actorName, createdAt }) => (
        <Captioned caption={`${actorName} · ${dateTime(createdAt)}`}>
          <Text inherit fw={550}>
            {fileName}
          </Text>
        </Captioned>
      ),
    },
    {
      title: t("status"),
      width: 14,
      cell: ({ status, total }) => (
        <Captioned caption={t("imports.rows", { count: total })}>
          <Badge color={colors[status]}>{t(`imports.statuses.${status}`)}</Badge>
        </Captioned>
      ),
    },
  ];
}
