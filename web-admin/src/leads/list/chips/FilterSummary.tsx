import { Paper, Text } from "@mantine/core";

import { Fact, Facts } from "../../../ui/Facts.tsx";
import type { Filters } from "../../filterKeys.ts";
import { Count } from "../Count.tsx";
import type { Filter } from "../filter.ts";
import { activeConditions, idOf } from "./conditions.ts";
import { useWording } from "./wording.ts";

/** Says who is on a list of people, for a dialog that acts on all of them. */
export function FilterSummary({ filters, filter }: { filters: Filters; filter: Filter }) {
  const { nameOf, describe } = useWording("people", filters);
  const conditions = activeConditions("people", filters);
  return (
    <Paper p="sm" fz="sm">
      <Text component="div" inherit fw={600} mb={conditions.length > 0 ? "xs" : 0}>
        <Count filter={filter} />
      </Text>
      {conditions.length > 0 && (
        <Facts>
          {conditions.map((condition) => (
            <Fact key={idOf(condition)} label={nameOf(condition)}>
              {describe(condition)}
            </Fact>
          ))}
        </Facts>
      )}
    </Paper>
  );
}
