import { Button, CloseButton, Group, Paper, Skeleton, Stack, Text, Title } from "@mantine/core";
import { type HistoryState, Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";
import { useQuery } from "urql";

import { graphql } from "../../../graph/graphql.ts";
import { DateTime } from "../../../ui/DateTime.tsx";
import { Fact, Facts } from "../../../ui/Facts.tsx";
import { Incomplete } from "../../../ui/states.tsx";
import { ConsentBadges, EnrolledBadge } from "../../badges.tsx";
import { CreditFields, Origin } from "../../Origin.tsx";
import { PersonName } from "../../PersonName.tsx";
import { RevealButton } from "../../reveal/RevealButton.tsx";
import classes from "../ListPage.module.css";
import type { Person } from "../queries.ts";
import { StageBadge } from "../StageBadge.tsx";
import { useStrings } from "../strings.ts";

// The name comes from the list, whose reading is in the access log. This reads none.
const PreviewQuery = graphql(
  `
    query PersonPreview($id: ID!) {
      person(id: $id) {
        id
        consentState
        adsConsentState
        credit {
          ...CreditFields
        }
        enrolments {
          id
          product
          enrolledAt
          cancelledAt
        }
        submissions(first: 3) {
          nodes {
            id
            submittedAt
            property {
              name
            }
            consent {
              analytics
              ads
            }
          }
        }
      }
    }
  `,
  [CreditFields],
);

interface Props {
  person: Person;
  incomplete: boolean;
  wayBack: HistoryState;
  close: () => void;
  refresh: () => void;
}

/** A person's summary, beside the list. */
export default function Preview({ person, incomplete, wayBack, close, refresh }: Props) {
  const t = useStrings();
  const common = useTranslation().t;
  const [{ data, error }] = useQuery({ query: PreviewQuery, variables: { id: person.id } });
  const details = data?.person;
  const submissions = details?.submissions.nodes ?? [];
  const { consentState: analytics, adsConsentState: ads } = details ?? {};
  const ownConsent = analytics && ads && { analytics, ads };
  const consent = ownConsent ?? submissions[0]?.consent;

  return (
    <Paper component="aside" aria-label={t("preview.title")} className={classes.preview} shadow="lg" p="md">
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" wrap="nowrap">
          <Title order={2} aria-live="polite">
            <PersonName person={person} incomplete={incomplete} />
          </Title>
          <CloseButton aria-label={t("preview.close")} onClick={close} />
        </Group>
        <Group gap="xs">
          <Button
            variant="default"
            renderRoot={(props) => (
              <Link to="/leads/people/$personId" params={{ personId: person.id }} state={wayBack} {...props} />
            )}
          >
            {t("preview.page")}
          </Button>
          <RevealButton subject={person.id} shortcut="R" refresh={refresh} />
        </Group>
        {error && <Incomplete />}
        <Facts>
          {person.fields.map(({ key, value }) => (
            <Fact key={key} label={key}>
              {value}
            </Fact>
          ))}
          {details?.credit && (
            <>
              <Fact label={t("firstCampaign")}>
                <Origin origin={details.credit.first} />
              </Fact>
              <Fact label={t("lastCampaign")}>
                <Origin origin={details.credit.last} />
              </Fact>
            </>
          )}
          <Fact label={t("stage")}>{person.crmStage ? <StageBadge person={person} /> : t("preview.noStage")}</Fact>
          <Fact label={t("enrolment")}>
            {person.status === "IDENTIFIED" ? t("preview.notEnrolled") : <EnrolledBadge person={person} />}
            {details?.enrolments
              ?.filter(({ cancelledAt }) => !cancelledAt)
              .map(({ id, product, enrolledAt }) => (
                <Dated key={id} at={enrolledAt} what={product} />
              ))}
          </Fact>
          {consent && (
            <Fact label={ownConsent ? common("leads.consent") : t("preview.formConsent")}>
              <ConsentBadges consent={consent} />
            </Fact>
          )}
          {details && (
            <Fact label={t("preview.submissions")}>
              {submissions.map(({ id, submittedAt, property }) => (
                <Dated key={id} at={submittedAt} what={property?.name} />
              ))}
            </Fact>
          )}
        </Facts>
        {!details && !error && <Skeleton height={64} />}
      </Stack>
    </Paper>
  );
}

function Dated({ at, what }: { at: string; what: string | null | undefined }) {
  return (
    <div>
      <DateTime at={at} />
      <Text size="xs" c="dimmed">
        {what}
      </Text>
    </div>
  );
}
