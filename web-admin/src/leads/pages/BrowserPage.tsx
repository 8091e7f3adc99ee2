import { Alert, Group, Stack, Text } from "@mantine/core";
import { IconUsers } from "@tabler/icons-react";
import { useParams } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";
import { useClient, useQuery } from "urql";

import type { ResultOf } from "../../graph/graphql.ts";
import { useGrowingList } from "../../graph/paging.ts";
import { useCan } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { Fact } from "../../ui/Facts.tsx";
import { NewData } from "../../ui/NewData.tsx";
import { PageHeader } from "../../ui/PageHeader.tsx";
import { Failed, Incomplete, Loading, NotFound } from "../../ui/states.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { Journey } from "../journey/Journey.tsx";
import { Submissions } from "../journey/Submissions.tsx";
import { LeadsTrail } from "../list/LeadsTrail.tsx";
import { type NamedPerson, shortId } from "../naming.ts";
import { MaskHint, PersonName } from "../PersonName.tsx";
import { RevealButton } from "../reveal/RevealButton.tsx";
import {
  BrowserProbe,
  BrowserQuery,
  OlderBrowserEventsQuery,
  OlderBrowserSubmissionsQuery,
} from "./browser-queries.ts";
import { Columns } from "./Columns.tsx";

type Lead = NonNullable<ResultOf<typeof BrowserQuery>["lead"]>;

export function BrowserPage() {
  const { t } = useTranslation();
  const client = useClient();
  const { leadId: id } = useParams({ from: "/shell/leads/browsers/$leadId" });
  const [{ data, error, fetching }, refresh] = useQuery({ query: BrowserQuery, variables: { id } });
  const lead = data?.lead;

  const events = useGrowingList({ page: lead?.events, error }, async (after) => {
    const older = await client.query(OlderBrowserEventsQuery, { id, after });
    return { page: older.data?.lead?.events, error: older.error };
  });
  const submissions = useGrowingList({ page: lead?.submissions, error }, async (after) => {
    const older = await client.query(OlderBrowserSubmissionsQuery, { id, after });
    return { page: older.data?.lead?.submissions, error: older.error };
  });

  if (!lead) {
    if (fetching) return <Loading />;
    return error ? <Failed error={error} retry={refresh} /> : <NotFound />;
  }

  const shared = lead.sharingState === "SHARED";
  return (
    <Stack>
      <LeadsTrail to="/leads/browsers" here={t("leads.browser")} />
      <PageHeader
        tabTitle={t("leads.browser")}
        title={t("leads.browserNamed", { id: shortId(lead.id) })}
        subtitle={<Summary lead={lead} incomplete={!!error} />}
        actions={(shared || lead.person) && <RevealButton subject={lead.id} refresh={refresh} disabled={shared} />}
      />
      <NewData probe={BrowserProbe} variables={{ id }} shown={data} {...{ fetching, refresh }} />
      {(events.incomplete || submissions.incomplete) && <Incomplete />}
      {shared && <WhyShared />}
      {!shared && !lead.person && (
        <Alert role="note" color="gray" title={t("leads.anonymous")}>
          {t("leads.anonymousWhy")}
        </Alert>
      )}
      <MaskHint people={[lead.person, ...submissions.nodes.map(({ person }) => person)]} />
      <Columns
        journey={<Journey events={events} />}
        submissions={
          <Submissions
            submissions={submissions}
            origin={({ person, processed }) => (
              <Fact label={t("submissions.sentBy")}>
                {person ? (
                  <PersonLink person={person} incomplete={submissions.incomplete} />
                ) : (
                  t(processed ? "submissions.nobody" : "submissions.processing")
                )}
              </Fact>
            )}
          />
        }
      />
    </Stack>
  );
}

function Summary({ lead, incomplete }: { lead: Lead; incomplete: boolean }) {
  const { t } = useTranslation();
  return (
    <Group gap="0.125rem 1.25rem">
      {lead.person && (
        <span>
          {t("leads.person")}: <PersonLink person={lead.person} incomplete={incomplete} />
        </span>
      )}
      {lead.property && (
        <span>
          {t("leads.property")}: {lead.property.name}
        </span>
      )}
      <span>
        {t("leads.firstSeen")}: <DateTime at={lead.firstSeenAt} />
      </span>
      <span>
        {t("leads.lastSeen")}: <DateTime at={lead.lastSeenAt} />
      </span>
    </Group>
  );
}

function PersonLink({ person, incomplete }: { person: NamedPerson; incomplete: boolean }) {
  return (
    <TextLink to="/leads/people/$personId" params={{ personId: person.id }} fw={550}>
      <PersonName person={person} incomplete={incomplete} />
    </TextLink>
  );
}

function WhyShared() {
  const { t } = useTranslation();
  const canReveal = useCan("leads.contacts.reveal");
  return (
    <Alert role="note" color="orange" icon={<IconUsers aria-hidden />} title={t("leads.sharedTitle")}>
      <Stack gap={4} maw="52rem">
        <Text inherit>{t("leads.sharedWhy")}</Text>
        {canReveal && <Text inherit>{t("leads.sharedReveal")}</Text>}
      </Stack>
    </Alert>
  );
}
