import { Alert, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { problemOf } from "../../graph/errors.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { shortId } from "../naming.ts";
import { useStrings } from "../strings.ts";
import { lacksAreaCode } from "./areaCode.ts";
import type { FoundPerson, Search } from "./find.ts";

/** Where the server stops. */
const mostFound = 50;

/** What tells namesakes apart. */
export function FoundDetails({ person }: { person: FoundPerson }) {
  const { t } = useTranslation();
  const [latest] = person.submissions.nodes;
  return (
    <>
      {shortId(person.id)}
      {latest && (
        <>
          {" "}
          · {t("leads.lastSubmission")}: <DateTime at={latest.submittedAt} />
        </>
      )}
    </>
  );
}

/** Says that a search failed, found nobody, or found more people than it shows. */
export function SearchOutcome({ search: { term, people, error }, shown }: { search: Search; shown: number }) {
  const t = useStrings();
  const common = useTranslation().t;
  if (error) return <Alert color="red">{common(`problems.${problemOf(error)}`)}</Alert>;
  if (shown === 0) {
    return (
      <Text role="status" size="sm" c="dimmed" ta="center" py="md">
        {t("search.nobody")} {lacksAreaCode(term) && t("search.noAreaCode")}
      </Text>
    );
  }
  if (people.length < mostFound) return null;
  return (
    <Text size="xs" c="dimmed">
      {t("search.capped")}
    </Text>
  );
}
