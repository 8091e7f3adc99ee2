import { Button, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconFilterPlus } from "@tabler/icons-react";
import { cloneElement, lazy, Suspense, useState } from "react";

import type { Filters } from "../../filterKeys.ts";
import { useStrings } from "../strings.ts";
import { activeConditions, type Tab } from "./conditions.ts";

const Chips = lazy(() => import("./Chips.tsx"));

interface Props {
  tab: Tab;
  filters: Filters;
  fieldKeys: string[];
}

/** A list's filters. Their code is fetched when the first one is wanted, which keeps it out of the first load. */
export function FilterBar({ tab, filters, fieldKeys }: Props) {
  const t = useStrings();
  const [pressed, { open: press }] = useDisclosure();
  const [wanted, setWanted] = useState(false);
  if (!wanted && (pressed || activeConditions(tab, filters).length > 0)) setWanted(true);

  const button = (
    <Button variant="default" size="xs" leftSection={<IconFilterPlus size={14} aria-hidden />}>
      {t("filters.add")}
    </Button>
  );
  const closed = cloneElement(button, { "aria-haspopup": "menu", onClick: press });
  return (
    <Group role="group" aria-label={t("filters.label")} gap="xs" flex="1 1 20rem" miw={0}>
      {wanted ? (
        <Suspense fallback={closed}>
          <Chips {...{ tab, filters, fieldKeys, button, pressed }} />
        </Suspense>
      ) : (
        closed
      )}
    </Group>
  );
}
