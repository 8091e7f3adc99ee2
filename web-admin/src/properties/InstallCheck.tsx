import { Badge, Code, Group, Stack, Text, Title } from "@mantine/core";
import { useDocumentVisibility } from "@mantine/hooks";
import { useEffect } from "react";
import { useQuery } from "urql";

import { useCan } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { Failed, Loading } from "../ui/states.tsx";
import { TextLink } from "../ui/TextLink.tsx";
import { en } from "./en.ts";
import classes from "./properties.module.css";
import { type Check, InstallCheckQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";

const pollMilliseconds = 3000;

/** Polls while its tab is in sight. It reads no personal data, so nothing joins the access log. */
export function InstallCheck({ propertyId }: { propertyId: string }) {
  const t = useStrings();
  const visible = useDocumentVisibility() === "visible";
  const [{ data, error, fetching }, poll] = useQuery({ query: InstallCheckQuery, variables: { id: propertyId } });

  useEffect(() => {
    if (fetching || !visible) return;
    const timer = setTimeout(() => {
      poll();
    }, pollMilliseconds);
    return () => {
      clearTimeout(timer);
    };
  }, [fetching, visible, poll, data, error]);

  const check = data?.property?.installCheck;
  return (
    <Card title={t("check.title")} why={t("check.why")} action={check && <Badge color="teal">{t("check.live")}</Badge>}>
      {!check && (error ? <Failed error={error} retry={poll} /> : <Loading />)}
      {check && (
        <Stack>
          {check.refusals.length > 0 && <Refusals refusals={check.refusals} />}
          {check.unsentForms.length > 0 && <UnsentForms unsentForms={check.unsentForms} />}
          {check.consent.forms > 0 && <ConsentShare consent={check.consent} />}
          <Events events={check.events} />
        </Stack>
      )}
    </Card>
  );
}

function isExplained(code: string): code is keyof typeof en.codes {
  return Object.hasOwn(en.codes, code);
}

function Refusals({ refusals }: Pick<Check, "refusals">) {
  const t = useStrings();
  const manages = useCan("capture.properties.manage");
  return (
    <div>
      <Title order={3}>{t("check.refusals")}</Title>
      <Text size="xs" c="dimmed" mb="xs">
        {t("check.refusalsWhy")}
      </Text>
      <ul className={classes.list} aria-label={t("check.refusals")}>
        {refusals.map(({ code, name, fieldKey, lastSeenAt, pages }) => (
          <li key={`${code} ${name}`}>
            <Group gap="xs" mb={4}>
              <Badge color="orange">{isExplained(code) ? t(`codes.${code}.title`) : code}</Badge>
              {name && <Code>{name}</Code>}
              <Text size="xs" c="dimmed" ml="auto">
                <DateTime at={lastSeenAt} />
              </Text>
            </Group>
            <Text size="sm">
              {isExplained(code) && t(`codes.${code}.why`)}{" "}
              {(fieldKey ?? code === "uncatalogued_key") && manages && (
                <TextLink to="/catalogs" underline="always">
                  {t("check.discovery")}
                </TextLink>
              )}
            </Text>
            <Text size="xs" c="dimmed">
              {pages.join(" · ")}
            </Text>
          </li>
        ))}
      </ul>
    </div>
  );
}

function UnsentForms({ unsentForms }: Pick<Check, "unsentForms">) {
  const t = useStrings();
  return (
    <div>
      <Title order={3}>{t("check.unsent")}</Title>
      <Text size="xs" c="dimmed" mb="xs">
        {t("check.unsentWhy")}
      </Text>
      <ul className={classes.list} aria-label={t("check.unsent")}>
        {unsentForms.map(({ page, sourceRef, visits, lastFilledAt }) => (
          <li key={`${page} ${sourceRef ?? ""}`}>
            <Text size="sm">{[page, sourceRef].filter(Boolean).join(" · ")}</Text>
            <Text size="xs" c="dimmed">
              {t("check.unsentVisits", { visits })} · <DateTime at={lastFilledAt} />
            </Text>
          </li>
        ))}
      </ul>
    </div>
  );
}

function ConsentShare({ consent: { forms, answered, grantedAds } }: Pick<Check, "consent">) {
  const t = useStrings();
  return (
    <div>
      <Title order={3}>{t("check.consent")}</Title>
      <Text size="sm">{t("check.consentShare", { answered, forms, share: answered / forms, grantedAds })}</Text>
      {answered < forms && (
        <Text size="xs" c="dimmed">
          {t("check.consentWhy")}
        </Text>
      )}
    </div>
  );
}

function Events({ events }: Pick<Check, "events">) {
  const t = useStrings();
  if (events.length === 0)
    return (
      <Text role="status" size="sm" c="dimmed" ta="center" py="xl">
        {t("check.waiting")}
      </Text>
    );
  return (
    <div>
      <Title order={3} mb="xs">
        {t("check.events")}
      </Title>
      <ul className={classes.list} aria-label={t("check.events")}>
        {events.map(({ id, type, occurredAt, url, sourceRef }) => (
          <li key={id}>
            <Group gap="xs">
              <Badge color={type === "form_submit" ? "teal" : "gray"}>{type}</Badge>
              <Text size="sm" flex="1 1 10rem">
                {[url, sourceRef].filter(Boolean).join(" · ")}
              </Text>
              <Text size="xs" c="dimmed">
                <DateTime at={occurredAt} />
              </Text>
            </Group>
          </li>
        ))}
      </ul>
    </div>
  );
}
