import { Badge, VisuallyHidden } from "@mantine/core";
import { useTranslation } from "react-i18next";

import { type CountedArea, maxShown, useWaiting } from "./waiting.ts";

export function WaitingBadge({ area }: { area: CountedArea }) {
  const { t } = useTranslation("menu");
  const count = useWaiting(area);
  if (!count) return null;
  const meaning = t(`waiting.${area}`, { count });
  return (
    <Badge component="span" size="sm" fw={600} color={area === "connectors" ? "red" : "indigo"} title={meaning}>
      {count > maxShown ? `${maxShown}+` : count}
      <VisuallyHidden> {meaning}</VisuallyHidden>
    </Badge>
  );
}
