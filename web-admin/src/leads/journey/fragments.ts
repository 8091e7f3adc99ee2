import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";
import { CampaignFields } from "../Campaign.tsx";

export const EventPage = graphql(
  `
    fragment EventPage on EventConnection {
      nodes {
        id
        type
        occurredAt
        url
        referrer
        sourceRef
        metadata
        session {
          id
          visitId
          startedAt
          property {
            name
            toolLinks {
              tool
              url
            }
          }
          pseudonyms {
            key
            value
          }
          campaign {
            ...CampaignFields
          }
          consent {
            analytics
            ads
          }
        }
      }
      pageInfo {
        ...PageInfoFields
      }
    }
  `,
  [CampaignFields, PageInfoFields],
);

export const SubmissionFields = graphql(
  `
    fragment SubmissionFields on Submission {
      id
      submittedAt
      crmStage
      crmLane {
        name
      }
      url
      property {
        name
      }
      campaign {
        ...CampaignFields
      }
      consent {
        analytics
        ads
      }
      fields {
        key
        value
      }
    }
  `,
  [CampaignFields],
);

export type JourneyEvent = ResultOf<typeof EventPage>["nodes"][number];
export type Submission = ResultOf<typeof SubmissionFields>;
