import { Alert, Anchor, Box, Group, Paper, Text, ThemeIcon, Title } from "@mantine/core";
import { IconSpeakerphone, IconUsers } from "@tabler/icons-react";
import type { TFunction } from "i18next";
import { useTranslation } from "react-i18next";

import type { GrowingList } from "../../graph/paging.ts";
import { useDates } from "../../session/viewer.ts";
import { Address } from "../Address.tsx";
import { ConsentBadges } from "../badges.tsx";
import { Campaign } from "../Campaign.tsx";
import { EventIcon, EventName } from "./event-types.tsx";
import type { JourneyEvent } from "./fragments.ts";
import classes from "./Journey.module.css";
import { summarize } from "./metadata.ts";
import { Section } from "./Section.tsx";
import { groupBySession, type Visit } from "./sessions.ts";

interface Props {
  events: GrowingList<JourneyEvent>;
  /** Says that a shared browser's activity is left out, lest the gap be taken for no activity. */
  withheld?: boolean;
}

export function Journey({ events, withheld }: Props) {
  const { t } = useTranslation();
  return (
    <Section list={events} title={t("journey.title")} empty={t("journey.empty")} older={t("journey.older")}>
      {withheld && (
        <Alert role="note" color="orange" p="sm" icon={<IconUsers aria-hidden />}>
          {t("journey.withheld")}
        </Alert>
      )}
      {groupBySession(events.nodes).map((visit) => (
        <VisitCard key={visit.id} {...visit} />
      ))}
    </Section>
  );
}

function VisitCard({ session, events }: Visit<JourneyEvent>) {
  const dates = useDates();
  return (
    <Paper component="article">
      {session && <VisitHeader session={session} />}
      <ol className={classes.events}>
        {events.map((event) => (
          <li key={event.id}>
            <ThemeIcon size={28} radius="xl" variant={event.type === "form_submit" ? "filled" : "default"}>
              <EventIcon type={event.type} />
            </ThemeIcon>
            <EventDetails event={event} />
            <time dateTime={event.occurredAt}>{(session ? dates.time : dates.dateTime)(event.occurredAt)}</time>
          </li>
        ))}
      </ol>
    </Paper>
  );
}

function VisitHeader({ session }: { session: NonNullable<JourneyEvent["session"]> }) {
  const { t } = useTranslation();
  const dates = useDates();
  return (
    <div className={classes.header}>
      <div>
        <Title order={3}>{t("journey.visit", { when: dates.dateTime(session.startedAt) })}</Title>
        <Text size="xs" c="dimmed">
          {session.property?.name}
        </Text>
      </div>
      <ConsentBadges consent={session.consent} />
      <Group gap="sm" wrap="nowrap" w="100%">
        <IconSpeakerphone size={16} stroke={1.75} className={classes.campaignIcon} title={t("leads.campaign")} />
        <Campaign campaign={session.campaign} detailed />
      </Group>
      {session.property?.toolLinks.map(({ tool, url }) => {
        const pseudonym = session.pseudonyms.find(({ key }) => key === tool)?.value;
        return (
          pseudonym && (
            <Anchor
              key={tool}
              href={url.replaceAll("{pseudonym}", pseudonym)}
              target="_blank"
              rel="noreferrer"
              size="sm"
            >
              {t("journey.openIn", { tool })}
            </Anchor>
          )
        );
      })}
    </div>
  );
}

function EventDetails({ event: { type, url, referrer, sourceRef, metadata } }: { event: JourneyEvent }) {
  const { t, i18n } = useTranslation();
  const { summary, rest } = summarize(type, metadata ?? {}, i18n.language);
  const extras = Object.entries(rest).flatMap(([key, value]) => {
    if (key === "form_fields") return describeShape(value as FormShape, t);
    return value === null ? [] : `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
  });
  return (
    <Box pt={3} fz="xs" c="dimmed">
      <Text size="sm" fw={500} c="var(--mantine-color-text)">
        <EventName type={type} />
      </Text>
      {summary && (
        <Text size="sm" c="var(--mantine-color-text)">
          {summary}
        </Text>
      )}
      {url && <Address url={url} />}
      {referrer && (
        <div>
          {t("journey.referrer")} <Address url={referrer} />
        </div>
      )}
      <div>{[sourceRef, ...extras].filter(Boolean).join(" · ")}</div>
    </Box>
  );
}

/** The edge holds this key to exactly this shape. */
type FormShape = Record<string, { state: "filled" | "empty" | "invalid" }>;

function describeShape(shape: FormShape, t: TFunction): string[] {
  return (["invalid", "filled", "empty"] as const).flatMap((state) => {
    const fields = Object.keys(shape).filter((field) => shape[field]?.state === state);
    return fields.length ? `${t(`journey.fields.${state}`)}: ${fields.join(", ")}` : [];
  });
}
