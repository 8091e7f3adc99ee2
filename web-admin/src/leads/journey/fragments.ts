import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";
import { CampaignFields } from "../Campaign.tsx";
import { OriginFields } from "../Origin.tsx";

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
      credit {
        last {
          ...OriginFields
        }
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
  [OriginFields],
);

export type JourneyEvent = ResultOf<typeof EventPage>["nodes"][number];
export type Submission = ResultOf<typeof SubmissionFields>;
