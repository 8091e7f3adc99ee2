import { Badge } from "@mantine/core";

import type { Person } from "./queries.ts";

/** The lane's name, or else the CRM's own word. */
export function StageBadge({ person: { crmStage, crmLane } }: { person: Person }) {
  const stage = crmLane?.name ?? crmStage;
  if (!stage) return null;
  return (
    <Badge color={crmLane?.state === "LOST" ? "gray" : "indigo"} maw="100%">
      {stage}
    </Badge>
  );
}
