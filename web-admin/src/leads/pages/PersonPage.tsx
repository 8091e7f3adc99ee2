import { Group, Stack } from "@mantine/core";
import { useParams } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";
import { useClient, useQuery } from "urql";

import { CardLinks } from "../../connectors/CardLinks.tsx";
import { Enrolments } from "../../enrolments/Enrolments.tsx";
import { useGrowingList } from "../../graph/paging.ts";
import { DetachButton } from "../../merges/person/DetachButton.tsx";
import { MergeHistory } from "../../merges/person/MergeHistory.tsx";
import { MergeWithButton } from "../../merges/person/MergeWithButton.tsx";
import { ErasedNotice, RequestButton } from "../../privacy/person.tsx";
import { DateTime } from "../../ui/DateTime.tsx";
import { Fact } from "../../ui/Facts.tsx";
import { NewData } from "../../ui/NewData.tsx";
import { PageHeader } from "../../ui/PageHeader.tsx";
import { Failed, Incomplete, Loading, NotFound } from "../../ui/states.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { EnrolledBadge, SharedBadge } from "../badges.tsx";
import { Journey } from "../journey/Journey.tsx";
import { Submissions } from "../journey/Submissions.tsx";
import { LeadsTrail } from "../list/LeadsTrail.tsx";
import { shortId } from "../naming.ts";
import { MaskHint, PersonName } from "../PersonName.tsx";
import { RevealButton } from "../reveal/RevealButton.tsx";
import { Columns } from "./Columns.tsx";
import { OlderPersonEventsQuery, OlderPersonSubmissionsQuery, PersonProbe, PersonQuery } from "./person-queries.ts";
import { Summary } from "./Summary.tsx";

export function PersonPage() {
  const { t } = useTranslation();
  const client = useClient();
  const { personId: id } = useParams({ from: "/shell/leads/people/$personId" });
  const [{ data, error, fetching }, refresh] = useQuery({ query: PersonQuery, variables: { id } });
  const person = data?.person;

  const events = useGrowingList({ page: person?.events, error }, async (after) => {
    const older = await client.query(OlderPersonEventsQuery, { id, after });
    return { page: older.data?.person?.events, error: older.error };
  });
  const submissions = useGrowingList({ page: person?.submissions, error }, async (after) => {
    const older = await client.query(OlderPersonSubmissionsQuery, { id, after });
    return { page: older.data?.person?.submissions, error: older.error };
  });

  if (!person) {
    if (fetching) return <Loading />;
    return error ? <Failed error={error} retry={refresh} /> : <NotFound />;
  }

  const [latest] = submissions.nodes;
  const usedSharedBrowser = submissions.nodes.some(({ lead }) => lead?.sharingState === "SHARED");
  return (
    <Stack>
      <LeadsTrail to="/leads" here={t("leads.person")} />
      <PageHeader
        tabTitle={t("leads.person")}
        title={<PersonName person={person} incomplete={!!error} />}
        subtitle={
          <Group gap="xs">
            <EnrolledBadge person={person} />
            {latest && (
              <span>
                {t("leads.lastSubmission")}: <DateTime at={latest.submittedAt} />
              </span>
            )}
          </Group>
        }
        actions={
          <>
            <RequestButton personId={person.id} />
            {person.status !== "ERASED" && <MergeWithButton person={person} refresh={refresh} />}
            {person.status !== "ERASED" && <RevealButton subject={person.id} refresh={refresh} />}
          </>
        }
      />
      <NewData probe={PersonProbe} variables={{ id }} shown={data} {...{ fetching, refresh }} />
      {(events.incomplete || submissions.incomplete) && <Incomplete />}
      {person.status === "ERASED" && <ErasedNotice />}
      <MaskHint people={[person]} />
      <Summary person={person} />
      <CardLinks personId={person.id} />
      <Columns
        journey={<Journey events={events} withheld={usedSharedBrowser} />}
        submissions={
          <Stack gap="lg">
            {person.status !== "ERASED" && person.enrolments && (
              <Enrolments personId={person.id} enrolments={person.enrolments} refresh={refresh} />
            )}
            <Submissions
              submissions={submissions}
              action={({ id }) => submissions.nodes.length > 1 && <DetachButton id={id} refresh={refresh} />}
              origin={({ lead }) =>
                lead && (
                  <Fact label={t("leads.browser")}>
                    <Group gap="xs">
                      <TextLink to="/leads/browsers/$leadId" params={{ leadId: lead.id }}>
                        {shortId(lead.id)}
                      </TextLink>
                      {lead.sharingState === "SHARED" && <SharedBadge />}
                    </Group>
                  </Fact>
                )
              }
            />
            <MergeHistory merges={person.merges ?? []} refresh={refresh} />
          </Stack>
        }
      />
    </Stack>
  );
}
