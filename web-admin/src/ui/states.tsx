import { Alert, Button, Skeleton, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { type Icon, IconAlertTriangle, IconLock, IconMapSearch } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { CombinedError } from "urql";

import { problemOf } from "../graph/errors.ts";
import { TextLink } from "./TextLink.tsx";

interface NoticeProps {
  icon: Icon;
  title: string;
  why?: string;
  children?: ReactNode;
}

/** Stands where content would be, and says why there is none. */
export function Notice({ icon: NoticeIcon, title, why, children }: NoticeProps) {
  return (
    <Stack role="status" align="center" ta="center" gap="xs" px="md" py={72}>
      <ThemeIcon variant="light" color="gray" size={48} radius="xl">
        <NoticeIcon size={24} stroke={1.5} aria-hidden />
      </ThemeIcon>
      <Title order={2}>{title}</Title>
      <Text size="sm" c="dimmed" maw={400}>
        {why}
      </Text>
      {children}
    </Stack>
  );
}

export function Loading() {
  const { t } = useTranslation();
  return (
    <Stack role="status" aria-label={t("states.loading")} p="md">
      {[100, 92, 96, 84, 90, 70].map((width) => (
        <Skeleton key={width} height={28} width={`${width}%`} />
      ))}
    </Stack>
  );
}

export function Failed({ error, retry }: { error: CombinedError; retry: () => void }) {
  const { t } = useTranslation();
  const problem = problemOf(error);
  if (problem === "UNAUTHENTICATED") return <Loading />; // The sign-in page is on its way.
  if (problem === "BAD_INPUT") return <NotFound />; // An id or a cursor in the address is mangled.
  return (
    <Notice icon={IconAlertTriangle} title={t("states.failed")} why={t(`problems.${problem}`)}>
      <Button variant="default" onClick={retry}>
        {t("states.retry")}
      </Button>
    </Notice>
  );
}

export function NotFound() {
  const { t } = useTranslation();
  return (
    <Notice icon={IconMapSearch} title={t("states.notFound")} why={t("states.notFoundWhy")}>
      <TextLink to="/">{t("states.home")}</TextLink>
    </Notice>
  );
}

export function Forbidden({ permission }: { permission: string }) {
  const { t } = useTranslation();
  return <Notice icon={IconLock} title={t("states.forbidden")} why={t("states.forbiddenWhy", { permission })} />;
}

export function Crashed() {
  const { t } = useTranslation();
  return (
    <Notice icon={IconAlertTriangle} title={t("states.crashed")} why={t("states.crashedWhy")}>
      <Button component="a" href={location.href} variant="default">
        {t("states.reload")}
      </Button>
    </Notice>
  );
}

/** Goes above an answer that came with both data and errors. */
export function Incomplete() {
  const { t } = useTranslation();
  return (
    <Alert color="orange" icon={<IconAlertTriangle aria-hidden />}>
      {t("states.incomplete")}
    </Alert>
  );
}
