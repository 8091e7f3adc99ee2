import { Menu } from "@mantine/core";
import { useLocation, useNavigate } from "@tanstack/react-router";

import type { MenuButtonProps } from "../../shell/menuProps.ts";
import { Dropdown } from "../../shell/menus.tsx";
import { useStrings } from "./strings.ts";

interface Props extends Pick<MenuButtonProps, "button"> {
  fieldKeys: string[];
  chosen: string[];
  most: number;
}

/** Chooses the business fields that have a column. The list has them all already, so nothing is read again. */
export default function ColumnsDropdown({ button, fieldKeys, chosen, most }: Props) {
  const t = useStrings();
  const navigate = useNavigate();
  const trail = useLocation({ select: ({ state }) => state.trail });
  const keys = [...new Set([...fieldKeys, ...chosen])];

  function toggle(key: string) {
    const columns = chosen.includes(key) ? chosen.filter((other) => other !== key) : [...chosen, key];
    const search = (current: object) => ({ ...current, columns });
    void navigate({ to: "/leads", search, state: { trail }, replace: true, resetScroll: false });
  }

  return (
    <Dropdown button={button}>
      <Menu.Label>{keys.length > 0 ? t("columns.why", { most }) : t("columns.none")}</Menu.Label>
      {keys.map((key) => (
        <Menu.CheckboxItem
          key={key}
          checked={chosen.includes(key)}
          disabled={chosen.length >= most && !chosen.includes(key)}
          onChange={() => {
            toggle(key);
          }}
        >
          {key}
        </Menu.CheckboxItem>
      ))}
    </Dropdown>
  );
}
