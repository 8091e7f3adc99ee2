import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUserPlus } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import { useTranslation } from "react-i18next";

import { useCan } from "../../session/viewer.ts";

const NewLeadDialog = lazy(() => import("./NewLeadDialog.tsx"));

export function NewLeadButton() {
  const { t } = useTranslation();
  const [opened, { open, close }] = useDisclosure();
  if (!useCan("leads.list.add")) return null;
  return (
    <>
      <Button leftSection={<IconUserPlus size={16} aria-hidden />} onClick={open}>
        {t("leads.add")}
      </Button>
      <Suspense>{opened && <NewLeadDialog close={close} />}</Suspense>
    </>
  );
}
