import { Button, Stack, Text, Title } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";
import { type CombinedError, useClient, useQuery } from "urql";

import { Refused } from "../../editing/Refused.tsx";
import { shortId } from "../../leads/naming.ts";
import { useCan } from "../../session/viewer.ts";
import { saveFile } from "../../ui/save.ts";
import { Failed, Loading } from "../../ui/states.tsx";
import { TextLink } from "../../ui/TextLink.tsx";
import { Sheet } from "../imports/problems.tsx";
import { Intro } from "../parts.tsx";
import { useStrings } from "../strings.ts";
import { csvOf, type Line, linesOf } from "./lines.ts";
import { rowsPerPage, SkippedQuery, UnappliedQuery, type UnappliedRow } from "./queries.ts";

/** The rows of a file that somebody must look at. */
export function Unapplied({ id }: { id: string }) {
  const t = useStrings();
  const client = useClient();
  const withNames = useCan("leads.contacts.reveal");
  const [checked, reloadChecked] = useQuery({
    query: UnappliedQuery,
    variables: { id, first: rowsPerPage, afterRow: 0, withNames },
  });
  const [skipped, reloadSkipped] = useQuery({ query: SkippedQuery, variables: { id } });
  const [download, setDownload] = useState<{ busy?: boolean; error?: CombinedError }>({});

  if (checked.error) return <Failed error={checked.error} retry={reloadChecked} />;
  if (skipped.error) return <Failed error={skipped.error} retry={reloadSkipped} />;
  if (!checked.data || !skipped.data) return <Loading />;
  const problems = skipped.data.enrolmentFile?.problems ?? [];
  const lines = linesOf(t, checked.data.rows, problems);
  if (lines.length === 0) return null;
  const head = [t("imports.row"), t("enrolments.outcome"), t("enrolments.cause"), t("enrolments.candidates")];

  async function save() {
    setDownload({ busy: true });
    const all: UnappliedRow[] = [];
    let isLast = false;
    while (!isLast) {
      const variables = { id, first: rowsPerPage, afterRow: all.at(-1)?.row ?? 0, withNames: false };
      const { data, error } = await client.query(UnappliedQuery, variables);
      if (!data || error) {
        setDownload({ error });
        return;
      }
      all.push(...data.rows);
      isLast = data.rows.length < rowsPerPage;
    }
    saveFile(`enrolment-rows-${shortId(id)}.csv`, "text/csv", [csvOf(head, linesOf(t, all, problems))]);
    setDownload({});
  }

  return (
    <>
      <Title order={3}>{t("enrolments.unapplied")}</Title>
      <Intro why={t("enrolments.unappliedWhy")}>
        <Button
          variant="default"
          leftSection={<IconDownload size={16} aria-hidden />}
          loading={download.busy}
          onClick={() => void save()}
        >
          {t("enrolments.download")}
        </Button>
      </Intro>
      <Refused error={download.error} />
      <Sheet
        label={t("enrolments.unapplied")}
        head={head}
        body={lines.map((line) => [line.row, line.outcome, line.cause, <Candidates key={line.row} {...line} />])}
      />
      {checked.data.rows.length === rowsPerPage && (
        <Text size="xs" c="dimmed">
          {t("enrolments.firstShown")}
        </Text>
      )}
    </>
  );
}

function Candidates({ candidates }: Line) {
  return (
    <Stack gap={2}>
      {candidates.map(({ id, displayName }) => (
        <TextLink key={id} to="/leads/people/$personId" params={{ personId: id }} target="_blank">
          <bdi>{displayName ?? shortId(id)}</bdi>
        </TextLink>
      ))}
    </Stack>
  );
}
