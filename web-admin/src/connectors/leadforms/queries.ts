import { useQuery } from "urql";

import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { usePolling } from "../../graph/polling.ts";

export const LeadFormsFields = graphql(`
  fragment LeadFormsFields on LeadForms {
    lastTestAt
    lastWithoutContactAt
    lastOtherAccountAt
    unfetched
    reason
    detail
    backfillDays
    takesLeadsWhileOff
    questions {
      key
      label
      target
      refusal
    }
    backfill {
      since
      finishedAt
      found
      added
      reason
      detail
    }
  }
`);

export type LeadForms = ResultOf<typeof LeadFormsFields>;

const LeadFormsQuery = graphql(
  `
    query LeadForms {
      connectors {
        id
        activity {
          lastReceivedAt
        }
        leadForms {
          ...LeadFormsFields
        }
      }
    }
  `,
  [LeadFormsFields],
);

/** A connector's latest state, reloaded for as long as it is shown. */
export function useLiveConnector(id: string) {
  const [{ data, fetching }, reload] = useQuery({ query: LeadFormsQuery, requestPolicy: "network-only" });
  usePolling(true, fetching, reload);
  return data?.connectors.find((connector) => connector.id === id);
}

export const BackfillLeads = graphql(`
  mutation BackfillLeads($id: ID!, $days: Int!) {
    backfillLeads(connectorId: $id, days: $days)
  }
`);
