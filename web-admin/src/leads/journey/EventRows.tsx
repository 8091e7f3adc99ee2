import { Anchor, Box, Text, ThemeIcon } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { useDates } from "../../session/viewer.ts";
import { Address } from "../Address.tsx";
import { ConsentBadges } from "../badges.tsx";
import { EventIcon, EventName } from "./event-types.tsx";
import type { Fold } from "./folding.ts";
import type { JourneyEvent } from "./fragments.ts";
import { describe } from "./metadata.ts";
import { useStrings } from "./strings.ts";

interface Props {
  events: Fold<JourneyEvent>;
  /** Whether consent changed during the visit, which is what starts a session in the middle of one. */
  consentChanged: boolean;
}

/** The newest of some like events, and the others on request. */
export function EventRows({ events: [newest, ...earlier], consentChanged }: Props) {
  const t = useStrings();
  const [unfolded, { toggle }] = useDisclosure();
  return (
    <>
      <EventRow event={newest} isAnswer={consentChanged && newest.type === "session_start"}>
        {earlier.length > 0 && (
          <Anchor component="button" type="button" size="xs" py={4} aria-expanded={unfolded} onClick={toggle}>
            {unfolded ? t("refold") : t("unfold", { count: earlier.length })}
          </Anchor>
        )}
      </EventRow>
      {unfolded && earlier.map((event) => <EventRow key={event.id} event={event} />)}
    </>
  );
}

function EventRow({ event, isAnswer, children }: { event: JourneyEvent; isAnswer?: boolean; children?: ReactNode }) {
  const t = useStrings();
  const { t: common, i18n } = useTranslation();
  const dates = useDates();
  const { type, url, referrer, session, occurredAt } = event;
  const { summary, details } = describe(event, t, i18n.language);
  return (
    <li>
      <ThemeIcon size={28} radius="xl" variant={type === "form_submit" ? "filled" : "default"}>
        <EventIcon type={type} />
      </ThemeIcon>
      <Box pt={3} fz="xs" c="dimmed">
        <Text size="sm" fw={500} c="var(--mantine-color-text)">
          {isAnswer ? t("consentChanged") : <EventName type={type} />}
        </Text>
        {summary && (
          <Text size="sm" c="var(--mantine-color-text)">
            {summary}
          </Text>
        )}
        {isAnswer && session ? <ConsentBadges consent={session.consent} /> : url && <Address url={url} />}
        {referrer && (
          <div>
            {common("journey.referrer")} <Address url={referrer} />
          </div>
        )}
        <div>{details.join(" · ")}</div>
        {children}
      </Box>
      <time dateTime={occurredAt}>{(session ? dates.time : dates.dateTime)(occurredAt)}</time>
    </li>
  );
}
