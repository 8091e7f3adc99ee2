import { Badge, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";

import type { ResultOf } from "../graph/graphql.ts";
import { isKnown } from "../i18n/setup.ts";
import { DateTime } from "../ui/DateTime.tsx";
import { en } from "./en.ts";
import type { Candidate, RulingFields } from "./queries.ts";
import { useStrings } from "./strings.ts";

/** Says in plain words what two people have in common. */
export function Signal({ signal, on }: { signal: string; on?: string | null }) {
  const t = useStrings();
  if (signal === "shared_contact" && on && isKnown(en.shared, on)) return t(`shared.${on}`);
  return isKnown(en.signals, signal) ? t(`signals.${signal}`) : signal;
}

const cluesAgainst: Candidate["clues"] = ["NAMES_DIFFER", "OTHER_SURNAME", "OTHER_BIRTH_DATE", "OTHER_DOCUMENT"];

/** What speaks for a pair being one person, and what against. A shared contact is left to the signal to name. */
export function Clues({ clues }: Pick<Candidate, "clues">) {
  const t = useStrings();
  return clues
    .filter((clue) => clue !== "SAME_CONTACT")
    .map((clue) => (
      <Badge key={clue} size="sm" color={cluesAgainst.includes(clue) ? undefined : "teal"}>
        {t(`clues.${clue}`)}
      </Badge>
    ));
}

export function Confidence({ confidence, weightsVersion }: { confidence: number; weightsVersion: number }) {
  const t = useStrings();
  const value = confidence.toLocaleString(useTranslation().i18n.language, { style: "percent" });
  return `${t("queue.confidence", { value })} · ${t("queue.version", { version: weightsVersion })}`;
}

export function Ruling({ ruling: { actorName, at, reason } }: { ruling: ResultOf<typeof RulingFields> }) {
  return (
    <Text size="sm">
      {reason && (
        <>
          <q>{reason}</q>{" "}
        </>
      )}
      <Text span inherit c="dimmed">
        {actorName}, <DateTime at={at} />
      </Text>
    </Text>
  );
}
