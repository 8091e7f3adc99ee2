import { Button } from "@mantine/core";
import { IconFileImport } from "@tabler/icons-react";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { useQuery } from "urql";

import { Dialog, useDialog } from "../../editing/dialogs.tsx";
import { nextCursor } from "../../graph/paging.ts";
import { useLiveQuery } from "../../graph/watching.ts";
import { Listing } from "../../ui/Listing.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { Intro } from "../parts.tsx";
import { useStrings } from "../strings.ts";
import { useFileColumns } from "./columns.tsx";
import { FileDrop } from "./FileDrop.tsx";
import { Problems } from "./problems.tsx";
import { type Import, ImportsQuery, ProblemsQuery } from "./queries.ts";
import { Review } from "./Review.tsx";
import { type Run, Running } from "./Running.tsx";
import { importFile, type Choices } from "./upload.ts";

export function ImportsPage() {
  const t = useStrings();
  const fileColumns = useFileColumns();
  const { after } = useSearch({ strict: false });
  const [state, reload] = useLiveQuery({ query: ImportsQuery, variables: { after } });
  const { open, dialog } = useDialog(reload);
  const page = state.data?.imports;

  const count = (member: "accepted" | "repeated" | "skipped" | "matched") => ({
    title: t(`imports.${member}`),
    width: 10,
    cell: (row: Import) => t("number", { value: row[member] }),
  });
  const problems = ({ id, fileName }: Import) => (
    <Button
      variant="default"
      size="compact-sm"
      w="fit-content"
      onClick={() => {
        open(
          <Dialog title={fileName} size="xl">
            <KeptProblems id={id} />
          </Dialog>,
        );
      }}
    >
      {t("imports.problems")}
    </Button>
  );

  return (
    <>
      <NewImport changed={reload} />
      <Intro why={t("imports.why")} />
      <Listing
        label={t("imports.title")}
        rows={state.error ? undefined : page?.nodes}
        state={state}
        reload={reload}
        empty={<Notice icon={IconFileImport} title={t("imports.empty")} />}
        columns={[
          ...fileColumns,
          count("accepted"),
          count("repeated"),
          count("skipped"),
          count("matched"),
          { title: t("actions"), width: 14, cell: problems },
        ]}
      />
      <Pager after={after} next={page && nextCursor(page)} busy={state.fetching} />
      {dialog}
    </>
  );
}

/** Takes a file from being chosen to being stored. It is held only by this component. */
function NewImport({ changed }: { changed: () => void }) {
  const [file, choose] = useState<File | null>(null);
  const [run, setRun] = useState<Run>();
  const [sheet, setSheet] = useState<string>();
  const [storedSheets, setStoredSheets] = useState<string[]>([]);

  async function start(chosen: File, choices: Choices) {
    const started = { id: crypto.randomUUID(), fileName: chosen.name };
    setRun(started);
    const answer = await importFile("leads", chosen, choices, started.id);
    setRun({ ...started, answer });
    if (answer.data) setStoredSheets([...storedSheets, answer.data.sheet]);
    changed();
  }
  function close() {
    choose(null);
    setRun(undefined);
    setSheet(undefined);
    setStoredSheets([]);
    changed();
  }
  function reviewSheet(name: string) {
    setSheet(name);
    setRun(undefined);
  }

  if (run) {
    const sheetsLeft = run.answer?.data?.other_sheets.filter((name) => !storedSheets.includes(name)) ?? [];
    return <Running run={run} sheetsLeft={sheetsLeft} reviewSheet={reviewSheet} close={close} />;
  }
  if (file)
    return (
      <Review kind="leads" file={file} sheet={sheet} start={(choices) => void start(file, choices)} cancel={close} />
    );
  return <FileDrop choose={choose} />;
}

function KeptProblems({ id }: { id: string }) {
  const [{ data, error }, reload] = useQuery({ query: ProblemsQuery, variables: { id } });
  if (error) return <Failed error={error} retry={reload} />;
  return data?.import ? <Problems problems={data.import.problems} /> : <Loading />;
}
