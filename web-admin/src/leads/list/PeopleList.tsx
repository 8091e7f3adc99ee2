import { ActionIcon, Kbd, Text } from "@mantine/core";
import { IconLayoutSidebarRight } from "@tabler/icons-react";
import { Link, useSearch } from "@tanstack/react-router";
import { lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { useQuery } from "urql";

import { nextCursor } from "../../graph/paging.ts";
import { useViewer } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { NewData } from "../../ui/NewData.tsx";
import { useTurns } from "../../ui/Pager.tsx";
import type { Column } from "../../ui/RecordTable.tsx";
import { EnrolledBadge } from "../badges.tsx";
import { NewLeadButton } from "../desk/NewLeadButton.tsx";
import { Origin } from "../Origin.tsx";
import { PersonName } from "../PersonName.tsx";
import { Count, Recounting, ShorterThanReport } from "./Count.tsx";
import { ExportButton } from "./ExportButton.tsx";
import { toFilter } from "./filter.ts";
import { useWayBack } from "./LeadsTrail.tsx";
import classes from "./ListPage.module.css";
import { ListPage } from "./ListPage.tsx";
import { fieldColumns, PeopleTools } from "./PeopleTools.tsx";
import { rowLinkId, useSelection } from "./preview/selection.ts";
import { pageOfPeople, PeopleProbe, PeopleQuery, type Person } from "./queries.ts";
import { StageBadge } from "./StageBadge.tsx";
import { useStrings } from "./strings.ts";

const Preview = lazy(() => import("./preview/Preview.tsx"));

export function PeopleList() {
  const t = useStrings();
  const common = useTranslation().t;
  const search = useSearch({ from: "/shell/leads/" });
  const { after, ...filters } = search;
  const filter = toFilter(filters, useViewer().tenant.timeZone);
  const variables = { after, filter };
  const [{ data, error, fetching }, reload] = useQuery({ query: PeopleQuery, variables });
  const [reloads, setReloads] = useState(0);
  const wayBack = useWayBack("/leads", search);
  const page = data && pageOfPeople(data.applicants);
  const turns = useTurns(after, page && nextCursor(page));
  const { selected, toggle, close } = useSelection({ rows: page?.nodes ?? [], after, fetching, turns });

  function refresh() {
    reload();
    setReloads(reloads + 1);
  }

  // During a recount, those who are missing from a report's figure have not been erased.
  function notice() {
    if (!data) return null;
    if (data.filterChoices.isRecounting && (filter.credit ?? filter.person)) return <Recounting />;
    return filters.figure && <ShorterThanReport key={reloads} figure={filters.figure} />;
  }

  const fieldKeys = data?.filterChoices.fieldKeys ?? [];
  const shownKeys = fieldColumns(filters, fieldKeys);
  const touch = (filters.figure?.touch ?? filters.touch) === "FIRST" ? "first" : "last";

  const columns: Column<Person>[] = [
    {
      title: common("leads.person"),
      width: 25,
      cell: (person) => (
        <div className={classes.person}>
          <Link id={rowLinkId(person.id)} to="/leads/people/$personId" params={{ personId: person.id }} state={wayBack}>
            <PersonName person={person} incomplete={!!error} />
          </Link>
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={t("preview.open")}
            aria-expanded={person === selected}
            onClick={() => {
              toggle(person);
            }}
          >
            <IconLayoutSidebarRight size={16} aria-hidden />
          </ActionIcon>
        </div>
      ),
    },
    ...shownKeys.map((key) => ({ title: key, width: 19, cell: (person: Person) => fieldCell(person, key) })),
    {
      title: touch === "first" ? t("firstCampaign") : common("leads.campaign"),
      width: 22,
      cell: ({ listed }) => listed?.credit && <Origin origin={listed.credit[touch]} brief />,
    },
    { title: t("stage"), width: 16, cell: (person) => person.crmStage && <StageBadge person={person} /> },
    { title: t("enrolment"), width: 13, cell: (person) => <EnrolledBadge person={person} /> },
    {
      title: common("leads.lastSubmission"),
      width: 19,
      cell: ({ listed }) => listed && <DateTime at={listed.submittedAt} />,
    },
  ];

  return (
    <ListPage
      tab="people"
      columns={inPercent(columns)}
      personOf={(person) => person}
      empty={{ title: common("leads.noPeople"), why: common("leads.noPeopleWhy") }}
      actions={
        <>
          <ExportButton filters={filters} />
          <NewLeadButton />
        </>
      }
      tools={<PeopleTools filters={filters} fieldKeys={fieldKeys} count={<Count key={reloads} filter={filter} />} />}
      notice={notice()}
      aside={
        <Suspense>
          {selected && (
            <Preview key={selected.id} person={selected} incomplete={!!error} {...{ wayBack, close, refresh }} />
          )}
        </Suspense>
      }
      hint={
        <Text size="xs" c="dimmed" visibleFrom="sm">
          <Kbd size="xs">J</Kbd> <Kbd size="xs">K</Kbd> {t("preview.keys")} · <Kbd size="xs">Enter</Kbd>{" "}
          {t("preview.enter")}
        </Text>
      }
      newData={<NewData probe={PeopleProbe} shown={data} {...{ variables, fetching, refresh }} />}
      {...{ page, error, after, filters, fieldKeys, fetching, refresh }}
    />
  );
}

/** A submission that lacks the field, as a purchase does, leaves the person's latest value. */
function fieldCell({ fields, listed }: Person, key: string) {
  const value = [...(listed?.fields ?? []), ...fields].find((field) => field.key === key)?.value;
  return (
    value && (
      <Text inherit truncate>
        {value}
      </Text>
    )
  );
}

/** Scales the widths so that they add up to the table's, however many columns there are. */
function inPercent(columns: Column<Person>[]): Column<Person>[] {
  const total = columns.reduce((sum, { width }) => sum + width, 0);
  return columns.map((column) => ({ ...column, width: (100 * column.width) / total }));
}
