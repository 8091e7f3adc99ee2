import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconDownload } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import { useTranslation } from "react-i18next";

import { useCan } from "../../session/viewer.ts";
import type { Filters } from "../filterKeys.ts";

const ExportDialog = lazy(() => import("../../privacy/export/ExportDialog.tsx"));

export function ExportButton({ filters }: { filters: Filters }) {
  const { t } = useTranslation();
  const [opened, { open, close }] = useDisclosure();
  if (!useCan("leads.contacts.export")) return null;
  return (
    <>
      <Button variant="default" leftSection={<IconDownload size={16} aria-hidden />} onClick={open}>
        {t("leads.export")}
      </Button>
      <Suspense>{opened && <ExportDialog filters={filters} close={close} />}</Suspense>
    </>
  );
}
