import { Group, Text } from "@mantine/core";
import { Link, useSearch } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useQuery } from "urql";

import type { ResultOf } from "../../graph/graphql.ts";
import { useViewer } from "../../session/viewer.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import type { Column } from "../../ui/RecordTable.tsx";
import { EnrolledBadge } from "../badges.tsx";
import { Campaign } from "../Campaign.tsx";
import { PersonName } from "../PersonName.tsx";
import { NewLeadButton } from "../desk/NewLeadButton.tsx";
import { ExportButton } from "./ExportButton.tsx";
import { toFilter } from "./filter.ts";
import { ListPage } from "./ListPage.tsx";
import { PeopleQuery } from "./queries.ts";

type Person = ResultOf<typeof PeopleQuery>["applicants"]["nodes"][number];
type Submission = Person["submissions"]["nodes"][number];

export function PeopleList() {
  const { t } = useTranslation();
  const { after, ...filters } = useSearch({ from: "/shell/leads/" });
  const filter = toFilter(filters, useViewer().tenant.timeZone);
  const [{ data, error, fetching }, refresh] = useQuery({ query: PeopleQuery, variables: { after, filter } });

  const columns: Column<Person>[] = [
    {
      title: t("leads.person"),
      width: 24,
      cell: (person) => (
        <Group gap="xs">
          <Link to="/leads/people/$personId" params={{ personId: person.id }}>
            <PersonName person={person} incomplete={!!error} />
          </Link>
          <EnrolledBadge person={person} />
        </Group>
      ),
    },
    {
      title: t("leads.fields"),
      width: 21,
      cell: ofLatest(({ fields }) => fields.length > 0 && <Fields fields={fields} />),
    },
    { title: t("leads.campaign"), width: 18, cell: ofLatest(({ campaign }) => <Campaign campaign={campaign} />) },
    { title: t("leads.property"), width: 17, cell: ofLatest(({ property }) => property?.name) },
    { title: t("leads.lastSubmission"), width: 20, cell: ofLatest(({ submittedAt }) => <DateTime at={submittedAt} />) },
  ];

  return (
    <ListPage
      label={t("leads.people")}
      columns={columns}
      personOf={(person) => person}
      empty={{ title: t("leads.noPeople"), why: t("leads.noPeopleWhy") }}
      action={
        <>
          <ExportButton filters={filters} />
          <NewLeadButton />
        </>
      }
      page={data?.applicants}
      {...{ error, after, filters, fetching, refresh }}
    />
  );
}

function ofLatest(cell: (submission: Submission) => ReactNode): Column<Person>["cell"] {
  return ({ submissions }) => submissions.nodes[0] && cell(submissions.nodes[0]);
}

function Fields({ fields }: Pick<Submission, "fields">) {
  return (
    <Text component="div" inherit lineClamp={3}>
      {fields.map(({ key, value }) => (
        <div key={key}>
          <Text span inherit c="dimmed">
            {key}:
          </Text>{" "}
          {value}
        </div>
      ))}
    </Text>
  );
}
