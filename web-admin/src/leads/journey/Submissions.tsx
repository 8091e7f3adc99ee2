import { Group, Paper, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { GrowingList } from "../../graph/paging.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { Address } from "../Address.tsx";
import { ConsentBadges } from "../badges.tsx";
import { Origin } from "../Origin.tsx";
import { useStrings } from "../strings.ts";
import type { Submission } from "./fragments.ts";
import { Section } from "./Section.tsx";

interface Props<Row> {
  submissions: GrowingList<Row>;
  /** The fact that links to the other side: the browser on a person's page, the person on a browser's. */
  origin: (submission: Row) => ReactNode;
  action?: (submission: Row) => ReactNode;
}

export function Submissions<Row extends Submission>({ submissions, origin, action }: Props<Row>) {
  const { t } = useTranslation();
  const words = useStrings();
  return (
    <Section
      list={submissions}
      title={t("submissions.title")}
      empty={t("submissions.empty")}
      older={t("submissions.older")}
    >
      {submissions.nodes.map((submission) => (
        <Paper key={submission.id} component="article" p="md">
          <Group justify="space-between" mb="sm">
            <Title order={3}>
              <DateTime at={submission.submittedAt} />
            </Title>
            {action?.(submission)}
          </Group>
          <Facts>
            {origin(submission)}
            {submission.fields.map(({ key, value }) => (
              <Fact key={key} label={key}>
                {value}
              </Fact>
            ))}
            {submission.credit && (
              <Fact label={t("leads.campaign")}>
                <Origin origin={submission.credit.last} />
              </Fact>
            )}
            {submission.property && <Fact label={t("leads.property")}>{submission.property.name}</Fact>}
            {submission.url && (
              <Fact label={t("leads.page")}>
                <Address url={submission.url} />
              </Fact>
            )}
            {submission.crmStage && (
              <Fact label={words("crmStage")}>{submission.crmLane?.name ?? submission.crmStage}</Fact>
            )}
            <Fact label={t("leads.consent")}>
              <ConsentBadges consent={submission.consent} />
            </Fact>
          </Facts>
        </Paper>
      ))}
    </Section>
  );
}
