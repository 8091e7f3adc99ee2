import { Alert, Anchor, Group, Paper, Text, Title } from "@mantine/core";
import { IconSpeakerphone, IconUsers } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";

import type { GrowingList } from "../../graph/paging.ts";
import { useDates } from "../../session/viewer.ts";
import { ConsentBadges } from "../badges.tsx";
import { Campaign } from "../Campaign.tsx";
import { EventRows } from "./EventRows.tsx";
import { fold } from "./folding.ts";
import type { JourneyEvent } from "./fragments.ts";
import classes from "./Journey.module.css";
import { Section } from "./Section.tsx";
import { groupByVisit, type Visit } from "./visits.ts";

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
      {groupByVisit(events.nodes).map((visit) => (
        <VisitCard key={visit.id} {...visit} />
      ))}
    </Section>
  );
}

type Session = NonNullable<JourneyEvent["session"]>;

function VisitCard({ sessions, events }: Visit<JourneyEvent>) {
  const [latest] = sessions;
  return (
    <Paper component="article">
      {latest && <VisitHeader latest={latest} sessions={sessions} />}
      <ol className={classes.events}>
        {fold(events).map((same) => (
          <EventRows key={same[0].id} events={same} consentChanged={sessions.length > 1} />
        ))}
      </ol>
    </Paper>
  );
}

/** Shows when the visit began, and the consent with which it ended. */
function VisitHeader({ latest, sessions }: { latest: Session; sessions: Session[] }) {
  const { t } = useTranslation();
  const dates = useDates();
  const first = sessions.at(-1) ?? latest;
  const pseudonyms = sessions.flatMap((session) => session.pseudonyms);
  return (
    <div className={classes.header}>
      <div>
        <Title order={3}>{t("journey.visit", { when: dates.dateTime(first.startedAt) })}</Title>
        <Text size="xs" c="dimmed">
          {first.property?.name}
        </Text>
      </div>
      <ConsentBadges consent={latest.consent} />
      <Group gap="sm" wrap="nowrap" w="100%">
        <IconSpeakerphone size={16} stroke={1.75} className={classes.campaignIcon} title={t("leads.campaign")} />
        <Campaign campaign={first.campaign} detailed />
      </Group>
      {first.property?.toolLinks.map(({ tool, url }) => {
        const pseudonym = pseudonyms.find(({ key }) => key === tool)?.value;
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
