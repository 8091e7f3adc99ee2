import { Badge, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { ResultOf } from "../../graph/graphql.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { ConsentBadges } from "../badges.tsx";
import { Origin } from "../Origin.tsx";
import { useStrings } from "../strings.ts";
import type { PersonQuery } from "./person-queries.ts";
import classes from "./Summary.module.css";

type Person = NonNullable<ResultOf<typeof PersonQuery>["person"]>;

/** What a person wants, which campaigns brought them, and how far they have got. */
export function Summary({ person }: { person: Person }) {
  const t = useStrings();
  const common = useTranslation().t;
  const [latest] = person.submissions.nodes;
  if (!latest) return null;
  const { credit, consentState: analytics, adsConsentState: ads } = person;
  const stage = person.crmLane?.name ?? person.crmStage;
  // The person's own consent is null where their name is masked.
  const own = analytics && ads && { analytics, ads };

  return (
    <Paper component="section" aria-label={t("summary")} p="md" className={classes.figures}>
      <Figure label={t("interest")}>
        <Interest fields={person.fields} />
      </Figure>
      <Figure label={t("crmStage")}>{stage ?? <Quiet>{t("noStage")}</Quiet>}</Figure>
      <Figure label={t("firstCampaign")}>
        {credit ? <Origin origin={credit.first} /> : <Quiet>{common("leads.noCampaign")}</Quiet>}
      </Figure>
      <Figure label={t("lastCampaign")}>
        {credit ? <Origin origin={credit.last} /> : <Quiet>{common("leads.noCampaign")}</Quiet>}
      </Figure>
      <Figure label={t("enrolment")}>
        <Enrolment enrolments={person.enrolments} />
      </Figure>
      <Figure label={own ? common("leads.consent") : t("lastConsent")}>
        <ConsentBadges consent={own ?? latest.consent} />
      </Figure>
    </Paper>
  );
}

function Interest({ fields }: Pick<Person, "fields">) {
  const t = useStrings();
  if (fields.length === 0) return <Quiet>{t("noInterest")}</Quiet>;
  return fields.map(({ key, value }) => (
    <div key={key}>
      <Quiet>{key}:</Quiet> {value}
    </div>
  ));
}

/** The newest enrolment that stands, or else the newest that was cancelled. They come oldest first. */
function Enrolment({ enrolments }: Pick<Person, "enrolments">) {
  const t = useStrings();
  const common = useTranslation().t;
  if (!enrolments) return <Quiet>{t("enrolmentUnknown")}</Quiet>;
  const shown = enrolments.findLast(({ cancelledAt }) => !cancelledAt) ?? enrolments.at(-1);
  if (!shown) return <Quiet>{t("notEnrolled")}</Quiet>;
  return (
    <>
      <Badge color={shown.cancelledAt ? "gray" : "teal"} mr={6}>
        {shown.cancelledAt ? t("enrolmentCancelled") : common("leads.enrolled")}
      </Badge>{" "}
      {shown.product}
      <Text size="xs" c="dimmed">
        <DateTime at={shown.cancelledAt ?? shown.enrolledAt} />
      </Text>
    </>
  );
}

function Figure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div>
      <Text size="xs" c="dimmed" fw={550} mb={6}>
        {label}
      </Text>
      {children}
    </div>
  );
}

function Quiet({ children }: { children: ReactNode }) {
  return (
    <Text span inherit c="dimmed">
      {children}
    </Text>
  );
}
