import { graphql, type ResultOf } from "../../graph/graphql.ts";

export const HealthFields = graphql(`
  fragment HealthFields on ConnectorHealth {
    state
    reason
    detail
    isPartial
    receivedLastDay
    receivedLastWeek
    outcomes {
      kind
      status
      reason
      lastDay
      lastWeek
      lastAt
    }
  }
`);

export type Health = ResultOf<typeof HealthFields>;
export type Outcome = Health["outcomes"][number];

/** Counts the last week's deliveries that stand one way. A test counts as nothing. */
export function countOf({ outcomes }: Health, status: Outcome["status"]): number {
  return outcomes
    .filter((outcome) => outcome.status === status && outcome.kind !== "TEST")
    .reduce((sum, { lastWeek }) => sum + lastWeek, 0);
}
