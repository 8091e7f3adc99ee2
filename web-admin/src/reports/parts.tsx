import { Alert, Badge, Button, Group, Paper, Text, Title } from "@mantine/core";
import { IconAlertTriangle, IconDownload } from "@tabler/icons-react";
import { type ReactNode, useId } from "react";

import { useDates } from "../session/viewer.ts";
import { saveFile } from "../ui/save.ts";
import type { Form } from "./queries.ts";
import { useQuestion } from "./question.ts";
import classes from "./reports.module.css";
import { useStrings } from "./strings.ts";

export function Card({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} className={classes.card}>
      <Group gap="xs" px="md" py="sm" mih={54}>
        <Title id={id} order={2} flex="1 0 auto" maw="100%">
          {title}
        </Title>
        <Group gap="xs">{aside}</Group>
      </Group>
      {children}
    </Paper>
  );
}

interface FigureProps {
  label: string;
  value: ReactNode;
  note?: string;
  change?: ReactNode;
}

/** One term of a description list. */
export function Figure({ label, value, note, change }: FigureProps) {
  return (
    <div className={classes.figure}>
      <dt>{label}</dt>
      <dd>{value}</dd>
      {change && <dd>{change}</dd>}
      {note && <dd>{note}</dd>}
    </div>
  );
}

/** Names a row that adds up several. Its badge sets it apart from a name that a visitor typed. */
export function SumName({ children }: { children: string }) {
  const t = useStrings();
  return (
    <Group component="span" gap="xs" wrap="nowrap">
      <em>{children}</em>
      <Badge component="span">{t("other.badge")}</Badge>
    </Group>
  );
}

/** A remark under a card's figures. */
export function Footnote({ children }: { children: ReactNode }) {
  return (
    <Text size="xs" c="dimmed" px="md" py="xs">
      {children}
    </Text>
  );
}

/** Saves the server's text as it came: Excel needs its byte order mark to read accents. */
export function Download({ name, file, csv }: { name: string; file: string; csv: string }) {
  const t = useStrings();
  const { from, to } = useQuestion().period;
  return (
    <Button
      variant="default"
      size="xs"
      aria-label={t("download", { name })}
      leftSection={<IconDownload size={14} aria-hidden />}
      onClick={() => {
        saveFile(`${file}_${from}_${to}.csv`, "text/csv;charset=utf-8", [csv]);
      }}
    >
      CSV
    </Button>
  );
}

/** Warns of a form that has gone silent, and is nothing for any other. */
export function Silence({
  form,
  children,
}: {
  form: Pick<Form, "name" | "property" | "silentSince">;
  children: ReactNode;
}) {
  const t = useStrings();
  const { calendarDate } = useDates();
  if (!form.silentSince) return null;
  return (
    <Alert color="orange" py="xs" icon={<IconAlertTriangle aria-hidden />}>
      <Text size="sm">
        {t("forms.silent", {
          form: form.name || t("forms.unnamed"),
          property: form.property.name,
          day: calendarDate(form.silentSince),
        })}{" "}
        {children}
      </Text>
    </Alert>
  );
}
