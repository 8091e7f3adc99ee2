import { Loader, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import { useQuery } from "urql";

import type { MenuButtonProps } from "../../../shell/menuProps.ts";
import { Dropdown } from "../../../shell/menus.tsx";
import type { Filters } from "../../filterKeys.ts";
import { useSetFilters } from "../address.ts";
import { useStrings } from "../strings.ts";
import { ViewsQuery } from "./queries.ts";
import { filtersOf, settingsOf } from "./settings.ts";

const ViewsDialog = lazy(() => import("./ViewsDialog.tsx"));

/** The operator's saved views. They are read each time that the menu opens. */
export default function ViewsDropdown({ button, filters }: Pick<MenuButtonProps, "button"> & { filters: Filters }) {
  const t = useStrings();
  const [managing, { open, close }] = useDisclosure();
  return (
    <>
      <Dropdown button={button}>
        <Views current={settingsOf(filters)} />
        <Menu.Divider />
        <Menu.Item closeMenuOnClick onClick={open}>
          {t("views.manage")}
        </Menu.Item>
      </Dropdown>
      <Suspense>{managing && <ViewsDialog settings={settingsOf(filters)} close={close} />}</Suspense>
    </>
  );
}

function Views({ current }: { current: string }) {
  const t = useStrings();
  const setFilters = useSetFilters();
  const [{ data, error }] = useQuery({ query: ViewsQuery });
  if (!data) return <Menu.Item disabled>{error ? t("views.failed") : <Loader size="xs" />}</Menu.Item>;
  if (data.savedViews.length === 0) return <Menu.Item disabled>{t("views.none")}</Menu.Item>;

  return data.savedViews.map(({ id, name, settings }) => (
    <Menu.Item
      key={id}
      closeMenuOnClick
      aria-current={settings === current}
      rightSection={settings === current && <IconCheck size={14} aria-hidden />}
      onClick={() => {
        setFilters(filtersOf(settings));
      }}
    >
      {name}
    </Menu.Item>
  ));
}
