import { Alert, Button } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useClient } from "urql";

import { problemOf } from "../../graph/errors.ts";
import { useViewer } from "../../session/viewer.ts";
import { Card } from "../../ui/Card.tsx";
import { saveEvidenceInParts } from "../save.ts";
import { useStrings } from "../strings.ts";
import { fetchDossier } from "./fetchDossier.ts";

/** Saves all that is held on a person. If any service fails there is no file, since a part would pass for the whole. */
export function Dossier({ id, saved }: { id: string; saved: () => void }) {
  const t = useStrings();
  const common = useTranslation().t;
  const client = useClient();
  const { tenant } = useViewer();
  const [{ busy, problem }, setState] = useState<{ busy?: boolean; problem?: string }>({});

  async function download() {
    setState({ busy: true });
    const file = await fetchDossier(client, id);
    if ("error" in file) {
      setState({ problem: common(file.error ? `problems.${problemOf(file.error)}` : "reveal.nobody") });
      return;
    }
    saveEvidenceInParts(`person-${file.personId}`, tenant, { personId: file.personId }, "services", file.services);
    setState({});
    saved();
  }

  return (
    <Card
      title={t("dossier.title")}
      why={t("dossier.why")}
      action={
        <Button leftSection={<IconDownload size={16} aria-hidden />} loading={busy} onClick={() => void download()}>
          {t("downloadJson")}
        </Button>
      }
    >
      {problem && <Alert color="red">{problem}</Alert>}
    </Card>
  );
}
