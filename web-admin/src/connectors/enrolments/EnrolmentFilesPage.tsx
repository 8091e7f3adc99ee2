import { Button } from "@mantine/core";
import { IconFileImport } from "@tabler/icons-react";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";

import { Dialog, useDialog } from "../../editing/dialogs.tsx";
import { nextCursor } from "../../graph/paging.ts";
import { useLiveQuery } from "../../graph/watching.ts";
import { Card } from "../../ui/Card.tsx";
import { Listing } from "../../ui/Listing.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { Loading, Notice } from "../../ui/states.tsx";
import { useFileColumns } from "../imports/columns.tsx";
import { FileDrop } from "../imports/FileDrop.tsx";
import { Refusal } from "../imports/problems.tsx";
import type { Import } from "../imports/queries.ts";
import { Review } from "../imports/Review.tsx";
import type { Run } from "../imports/Running.tsx";
import { type Choices, importFile } from "../imports/upload.ts";
import { Intro } from "../parts.tsx";
import { useStrings } from "../strings.ts";
import { FileResult } from "./FileResult.tsx";
import { FilesQuery } from "./queries.ts";

export function EnrolmentFilesPage() {
  const t = useStrings();
  const fileColumns = useFileColumns();
  const { after } = useSearch({ strict: false });
  const [state, reload] = useLiveQuery({ query: FilesQuery, variables: { after } });
  const { open, dialog } = useDialog(reload);
  const page = state.data?.enrolmentFiles;

  const result = ({ id, fileName }: Import) => (
    <Button
      variant="default"
      size="compact-sm"
      w="fit-content"
      onClick={() => {
        open(
          <Dialog title={fileName} size="xl">
            <FileResult id={id} />
          </Dialog>,
        );
      }}
    >
      {t("enrolments.result")}
    </Button>
  );

  return (
    <>
      <NewFile changed={reload} />
      <Intro why={t("enrolments.why")} />
      <Listing
        label={t("enrolments.title")}
        rows={state.error ? undefined : page?.nodes}
        state={state}
        reload={reload}
        empty={<Notice icon={IconFileImport} title={t("enrolments.empty")} />}
        columns={[...fileColumns, { title: t("actions"), width: 14, cell: result }]}
      />
      <Pager after={after} next={page && nextCursor(page)} busy={state.fetching} />
      {dialog}
    </>
  );
}

/** Takes a file from being chosen to its result. It is held only by this component. */
function NewFile({ changed }: { changed: () => void }) {
  const t = useStrings();
  const [file, choose] = useState<File | null>(null);
  const [run, setRun] = useState<Run>();

  async function start(chosen: File, choices: Choices) {
    const started = { id: crypto.randomUUID(), fileName: chosen.name };
    setRun(started);
    setRun({ ...started, answer: await importFile("enrolments", chosen, choices, started.id) });
    changed();
  }
  function close() {
    choose(null);
    setRun(undefined);
  }

  if (!file) return <FileDrop choose={choose} />;
  if (!run) {
    return <Review kind="enrolments" file={file} start={(choices) => void start(file, choices)} cancel={close} />;
  }

  const { id, fileName, answer } = run;
  const finished = answer?.failure ? "imports.stopped" : "imports.stored";
  return (
    <Card
      title={fileName}
      why={t(answer ? finished : "imports.keepOpen")}
      action={
        answer && (
          <Button variant="default" onClick={close}>
            {t("editing:close")}
          </Button>
        )
      }
    >
      {!answer && <Loading />}
      {answer?.failure && <Refusal {...answer.failure} />}
      {answer?.data && <FileResult id={id} />}
    </Card>
  );
}
