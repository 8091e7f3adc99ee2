import { Button, Group, Text } from "@mantine/core";
import { IconBookmark, IconColumns3 } from "@tabler/icons-react";
import { lazy, type ReactNode } from "react";

import { MenuButton } from "../../shell/MenuButton.tsx";
import { type Filters, listOf } from "../filterKeys.ts";
import { useStrings } from "./strings.ts";

// The list is the first page that some operators load, so its menus load only when they are opened.
const ColumnsDropdown = lazy(() => import("./ColumnsDropdown.tsx"));
const ViewsDropdown = lazy(() => import("./views/ViewsDropdown.tsx"));

/** More would leave each too narrow to read. */
const maxFieldColumns = 4;

/** The business fields that have a column. Until the operator chooses, it is the first that was ever sent. */
export function fieldColumns({ columns }: Filters, fieldKeys: string[]): string[] {
  return [...new Set(listOf(columns ?? fieldKeys.slice(0, 1)))].slice(0, maxFieldColumns);
}

interface Props {
  filters: Filters;
  fieldKeys: string[];
  count: ReactNode;
}

export function PeopleTools({ filters, fieldKeys, count }: Props) {
  const t = useStrings();
  const columns = (
    <Button variant="default" size="xs" leftSection={<IconColumns3 size={14} aria-hidden />}>
      {t("columns.title")}
    </Button>
  );
  const views = (
    <Button variant="default" size="xs" leftSection={<IconBookmark size={14} aria-hidden />}>
      {t("views.title")}
    </Button>
  );
  const chosen = fieldColumns(filters, fieldKeys);

  return (
    <Group gap="xs">
      <Text size="sm" fw={600} mr="xs">
        {count}
      </Text>
      <MenuButton button={columns}>
        <ColumnsDropdown button={columns} fieldKeys={fieldKeys} chosen={chosen} most={maxFieldColumns} />
      </MenuButton>
      <MenuButton button={views}>
        <ViewsDropdown button={views} filters={filters} />
      </MenuButton>
    </Group>
  );
}
