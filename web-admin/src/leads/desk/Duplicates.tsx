import { Alert, List, Text } from "@mantine/core";

import { isKnown } from "../../i18n/setup.ts";
import { TextLink } from "../../ui/TextLink.tsx";
import { shortId } from "../naming.ts";
import { PersonName } from "../PersonName.tsx";
import { en } from "./en.ts";
import type { Duplicate } from "./queries.ts";
import { useStrings } from "./strings.ts";

/** Each link opens another tab, so that what was typed stays. */
export function Duplicates({ duplicates }: { duplicates: Duplicate[] }) {
  const t = useStrings();
  const outcome = duplicates.some(({ wouldJoin }) => wouldJoin) ? "duplicates.joins" : "duplicates.staysApart";
  return (
    <Alert color="orange" title={t("duplicates.title")}>
      <List size="sm" mb="xs">
        {duplicates.map(({ person, on }) => (
          <List.Item key={person.id}>
            <TextLink
              to="/leads/people/$personId"
              params={{ personId: person.id }}
              target="_blank"
              c="inherit"
              underline="always"
            >
              <PersonName person={person} incomplete={false} />
            </TextLink>{" "}
            · {shortId(person.id)}
            {on && isKnown(en.duplicates.on, on) && ` · ${t(`duplicates.on.${on}`)}`}
          </List.Item>
        ))}
      </List>
      <Text size="sm">{t(outcome)}</Text>
    </Alert>
  );
}
