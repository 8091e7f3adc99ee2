import { Text } from "@mantine/core";
import { Link, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";
import { useQuery } from "urql";

import type { ResultOf } from "../../graph/graphql.ts";
import { useViewer } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { NewData } from "../../ui/NewData.tsx";
import type { Column } from "../../ui/RecordTable.tsx";
import { SharedBadge } from "../badges.tsx";
import { EventName } from "../journey/event-types.tsx";
import { shortId } from "../naming.ts";
import { PersonName } from "../PersonName.tsx";
import { toBrowserFilter } from "./filter.ts";
import { useWayBack } from "./LeadsTrail.tsx";
import { ListPage } from "./ListPage.tsx";
import { BrowsersProbe, BrowsersQuery } from "./queries.ts";

type Lead = ResultOf<typeof BrowsersQuery>["leads"]["nodes"][number];

export function BrowserList() {
  const { t } = useTranslation();
  const search = useSearch({ from: "/shell/leads/browsers" });
  const { after, ...filters } = search;
  const variables = { after, filter: toBrowserFilter(filters, useViewer().tenant.timeZone) };
  const [{ data, error, fetching }, refresh] = useQuery({ query: BrowsersQuery, variables });
  const wayBack = useWayBack("/leads/browsers", search);

  const columns: Column<Lead>[] = [
    {
      title: t("leads.browser"),
      width: 17,
      cell: ({ id }) => (
        <Link to="/leads/browsers/$leadId" params={{ leadId: id }} state={wayBack}>
          {t("leads.browserNamed", { id: shortId(id) })}
        </Link>
      ),
    },
    { title: t("leads.person"), width: 21, cell: (lead) => <Owner lead={lead} incomplete={!!error} /> },
    {
      title: t("leads.activity"),
      width: 25,
      cell: ({ events }) => events.nodes[0] && <Activity event={events.nodes[0]} />,
    },
    { title: t("leads.property"), width: 17, cell: ({ property }) => property?.name },
    { title: t("leads.lastSeen"), width: 20, cell: ({ lastSeenAt }) => <DateTime at={lastSeenAt} /> },
  ];

  return (
    <ListPage
      tab="browsers"
      columns={columns}
      personOf={({ person }) => person}
      empty={{ title: t("leads.noBrowsers"), why: t("leads.noBrowsersWhy") }}
      page={data?.leads}
      fieldKeys={data?.filterChoices.fieldKeys ?? []}
      newData={<NewData probe={BrowsersProbe} shown={data} {...{ variables, fetching, refresh }} />}
      {...{ error, after, filters, fetching, refresh }}
    />
  );
}

function Owner({ lead, incomplete }: { lead: Lead; incomplete: boolean }) {
  const { t } = useTranslation();
  if (lead.sharingState === "SHARED") return <SharedBadge />;
  if (lead.person) return <PersonName person={lead.person} incomplete={incomplete} />;
  return (
    <Text inherit c="dimmed">
      {t("leads.anonymous")}
    </Text>
  );
}

function Activity({ event }: { event: Lead["events"]["nodes"][number] }) {
  const page = URL.parse(event.url ?? "");
  return (
    <div>
      <EventName type={event.type} />
      <Text size="xs" c="dimmed" truncate>
        {page && (page.pathname === "/" ? page.host : page.pathname)}
      </Text>
    </div>
  );
}
