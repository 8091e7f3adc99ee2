import { Box, Group, NavLink, Text } from "@mantine/core";
import { IconChevronDown, IconChevronRight, IconClock, IconLock } from "@tabler/icons-react";
import { Link, Navigate, useLocation } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { isKnown } from "../i18n/setup.ts";
import { useDates, useViewer } from "../session/viewer.ts";
import { Notice } from "../ui/states.tsx";
import { AreaIcon } from "./AreaIcon.tsx";
import classes from "./Shell.module.css";
import { counters } from "./waiting.ts";
import { WaitingBadge } from "./WaitingBadge.tsx";

/** The group that few operators need, and those seldom. It is one entry until it is opened. */
const administration = "platform";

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
    const look = { label: nameOf(key), leftSection: <AreaIcon area={key} />, className: classes.link, noWrap: true };
    return enabled && path ? (
      <NavLink
        key={key}
        {...look}
        component={Link}
        to={path}
        onClick={onNavigate}
        rightSection={isKnown(counters, key) && <WaitingBadge area={key} />}
      />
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

  function group(key: string, areas: Area[]) {
    if (key === administration) {
      return (
        <Administration key={key} name={nameOf(key)} areas={areas}>
          {areas.map(link)}
        </Administration>
      );
    }
    return (
      <Box key={key} role="group" aria-label={nameOf(key)} my="sm">
        <Text size="xs" fw={550} c="dimmed" px="sm" mb={4} aria-hidden>
          {nameOf(key)}
        </Text>
        {areas.map(link)}
      </Box>
    );
  }

  return (
    <>
      <div className={classes.areas}>
        {menu.map((item) => (item.path ? link(item) : group(item.key, item.children)))}
      </div>
      <Group gap={6} wrap="nowrap" c="dimmed" px={6}>
        <IconClock size={14} aria-hidden />
        <Text size="xs">{zoneName}</Text>
      </Group>
    </>
  );
}

/** It is open on its own pages and closed on the others, unless the operator says otherwise. */
function Administration({ name, areas, children }: { name: string; areas: Area[]; children: ReactNode }) {
  const inside = useLocation({ select: ({ pathname }) => areas.some(({ path }) => path && pathname.startsWith(path)) });
  const [state, setState] = useState({ inside, open: inside });
  if (state.inside !== inside) setState({ inside, open: inside });
  const Chevron = state.open ? IconChevronDown : IconChevronRight;
  return (
    <>
      <NavLink
        component="button"
        label={name}
        className={classes.link}
        leftSection={<AreaIcon area={administration} />}
        rightSection={<Chevron size={16} aria-hidden />}
        aria-expanded={state.open}
        onClick={() => {
          setState({ inside, open: !state.open });
        }}
      />
      {state.open && (
        <div role="group" aria-label={name} className={classes.nested}>
          {children}
        </div>
      )}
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
