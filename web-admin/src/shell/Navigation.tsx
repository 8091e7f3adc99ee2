import { Box, Group, NavLink, Text } from "@mantine/core";
import {
  type Icon,
  IconAffiliate,
  IconBuilding,
  IconChartBar,
  IconCheck,
  IconClock,
  IconCode,
  IconGitMerge,
  IconHistory,
  IconKey,
  IconList,
  IconLock,
  IconMessage,
  IconPlug,
  IconPoint,
  IconSettings,
  IconShield,
  IconTag,
  IconUpload,
  IconUser,
  IconUsers,
  IconWorld,
} from "@tabler/icons-react";
import { Link, Navigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { useDates, useViewer } from "../session/viewer.ts";
import { Notice } from "../ui/states.tsx";
import classes from "./Shell.module.css";

const icons: Record<string, Icon> = {
  leads: IconUsers,
  merges: IconGitMerge,
  reports: IconChartBar,
  properties: IconWorld,
  catalogs: IconList,
  connectors: IconPlug,
  prices: IconTag,
  approvals: IconCheck,
  prompts: IconMessage,
  uploads: IconUpload,
  privacy: IconLock,
  users: IconUser,
  roles: IconShield,
  units: IconBuilding,
  service_accounts: IconKey,
  settings: IconSettings,
  history: IconHistory,
  explorer: IconCode,
  services: IconAffiliate,
};

interface Area {
  key: string;
  path: string | null;
  enabled: boolean;
}

/** The menu as the server cut it. An area that is not built shows disabled, so that its arrival is no surprise. */
export function Navigation({ onNavigate }: { onNavigate: () => void }) {
  const { t } = useTranslation(["translation", "menu"]);
  const { menu } = useViewer();
  const { zoneName } = useDates();
  const nameOf = (key: string) => t(`menu:areas.${key}`, { defaultValue: key });

  function link({ key, path, enabled }: Area) {
    const AreaIcon = icons[key] ?? IconPoint;
    const look = {
      label: nameOf(key),
      leftSection: <AreaIcon size={18} stroke={1.75} aria-hidden />,
      className: classes.link,
      noWrap: true,
    };
    return enabled && path ? (
      <NavLink key={key} {...look} component={Link} to={path} onClick={onNavigate} />
    ) : (
      <NavLink
        key={key}
        {...look}
        role="link"
        aria-disabled
        disabled
        rightSection={<Text size="xs">{t("shell.soon")}</Text>}
      />
    );
  }

  return (
    <>
      <div className={classes.areas}>
        {menu.map((item) =>
          item.path ? (
            link(item)
          ) : (
            <Box key={item.key} role="group" aria-label={nameOf(item.key)} my="sm">
              <Text size="xs" fw={550} c="dimmed" px="sm" mb={4} aria-hidden>
                {nameOf(item.key)}
              </Text>
              {item.children.map(link)}
            </Box>
          ),
        )}
      </div>
      <Group gap={6} wrap="nowrap" c="dimmed" px={6}>
        <IconClock size={14} aria-hidden />
        <Text size="xs">{zoneName}</Text>
      </Group>
    </>
  );
}

/** Leads to the first area that the operator can open. */
export function Home() {
  const { t } = useTranslation("menu");
  const areas = useViewer().menu.flatMap((item): Area[] => [item, ...item.children]);
  const first = areas.find(({ path, enabled }) => path && enabled)?.path;
  return first ? <Navigate to={first} replace /> : <Notice icon={IconLock} title={t("noAreas")} />;
}
