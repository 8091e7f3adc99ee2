import { ActionIcon, Badge, Divider, Group, Text } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useTranslation } from "react-i18next";

import { useDates } from "../../session/viewer.ts";
import { Fact, Facts } from "../../ui/Facts.tsx";
import { ConsentBadges } from "../badges.tsx";
import { ContactLinks } from "./ContactLinks.tsx";
import { linksOf } from "./links.ts";
import { punctuate } from "./punctuate.ts";
import type { PersonDetails } from "./query.ts";

export function Details({ details }: { details: PersonDetails }) {
  const { t } = useTranslation();
  const dates = useDates();
  return (
    <>
      <Facts>
        <Fact label={t(details.socialName ? "reveal.socialName" : "reveal.name")}>
          {details.name ?? t("leads.noName")}
        </Fact>
        {details.civilName && (
          <Fact label={t("reveal.civilName")}>
            {details.civilName}
            <Text size="xs" c="dimmed">
              {t("reveal.civilNameUse")}
            </Text>
          </Fact>
        )}
        {details.birthDate && <Fact label={t("reveal.birthDate")}>{dates.calendarDate(details.birthDate)}</Fact>}
      </Facts>
      <Divider />
      <Identifiers title={t("reveal.contacts")} identifiers={details.contacts} />
      {details.guardian && <Guardian guardian={details.guardian} />}
      <Divider />
      <Identifiers title={t("reveal.documents")} identifiers={details.documents} />
      <Divider />
      <Facts>
        <Fact label={t("leads.consent")}>
          <ConsentBadges consent={{ analytics: details.consentState, ads: details.adsConsentState }} />
        </Fact>
      </Facts>
    </>
  );
}

function Guardian({ guardian }: { guardian: NonNullable<PersonDetails["guardian"]> }) {
  const { t } = useTranslation();
  return (
    <>
      <Divider />
      <Facts>
        {guardian.names.map((name) => (
          <Fact key={name} label={t("reveal.guardian.name")}>
            {name}
          </Fact>
        ))}
        {guardian.contacts.map((contact, index) => (
          <IdentifierFact
            key={index}
            kind={t(contact.kind === "EMAIL" ? "reveal.guardian.EMAIL" : "reveal.guardian.PHONE")}
            identifier={contact}
          />
        ))}
      </Facts>
    </>
  );
}

type Identifier = PersonDetails["contacts" | "documents"][number];

function Identifiers({ title, identifiers }: { title: string; identifiers: Identifier[] }) {
  const { t } = useTranslation();
  return (
    <Facts>
      {identifiers.map((identifier, index) => (
        <IdentifierFact key={index} kind={t(`reveal.kinds.${identifier.kind}`)} identifier={identifier} />
      ))}
      {identifiers.length === 0 && (
        <Fact label={title}>
          <Text inherit c="dimmed">
            {t("reveal.none")}
          </Text>
        </Fact>
      )}
    </Facts>
  );
}

function IdentifierFact({ kind, identifier }: { kind: string; identifier: Identifier }) {
  const { t } = useTranslation();
  const { copy, copied } = useClipboard();
  const likelyMeant = "likelyMeant" in identifier ? identifier.likelyMeant : null;
  const country = identifier.kind === "PASSPORT" ? identifier.country : null;
  const value = punctuate(identifier.kind, identifier.value);

  return (
    <Fact label={country ? `${kind} (${country})` : kind}>
      <Group align="flex-start" wrap="nowrap" gap={4}>
        <Group gap="0.125rem 0.5rem" mr="auto">
          <span>{value}</span>
          {!identifier.valid && <Badge color="red">{t("reveal.invalid")}</Badge>}
          {likelyMeant && <Badge color="orange">{t("reveal.slip")}</Badge>}
          {"disputed" in identifier && identifier.disputed && <Badge color="orange">{t("reveal.disputed")}</Badge>}
        </Group>
        <ContactLinks links={linksOf(identifier)} contact={value} />
        <ActionIcon
          variant="subtle"
          color={copied ? "teal" : "gray"}
          size={24}
          aria-label={copied ? t("reveal.copied") : t("reveal.copy", { what: kind })}
          onClick={() => {
            copy(value);
          }}
        >
          {copied ? <IconCheck size={16} aria-hidden /> : <IconCopy size={16} stroke={1.5} aria-hidden />}
        </ActionIcon>
      </Group>
      {likelyMeant && (
        <Text size="xs" c="dimmed">
          {t("reveal.likelyMeant", { address: likelyMeant })}
        </Text>
      )}
    </Fact>
  );
}
