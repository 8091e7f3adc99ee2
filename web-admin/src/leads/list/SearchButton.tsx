import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import { useTranslation } from "react-i18next";

import { useCan } from "../../session/viewer.ts";

const SearchDialog = lazy(() => import("../search/SearchDialog.tsx"));

/** A phone has no room for it, and has the same search in its header. */
export function SearchButton() {
  const { t } = useTranslation();
  const [opened, { open, close }] = useDisclosure();
  if (!useCan("leads.contacts.reveal")) return null;
  return (
    <>
      <Button variant="default" visibleFrom="sm" leftSection={<IconSearch size={16} aria-hidden />} onClick={open}>
        {t("leads.search")}
      </Button>
      <Suspense>{opened && <SearchDialog close={close} />}</Suspense>
    </>
  );
}
