import { EnrolmentFields } from "../../enrolments/queries.ts";
import { graphql } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";
import { MergeFields } from "../../merges/queries.ts";
import { EventPage, SubmissionFields } from "../journey/fragments.ts";
import { PersonNameFields } from "../naming.ts";
import { OriginFields } from "../Origin.tsx";

const PersonSubmissionPage = graphql(
  `
    fragment PersonSubmissionPage on SubmissionConnection {
      nodes {
        ...SubmissionFields
        lead {
          id
          sharingState
        }
      }
      pageInfo {
        ...PageInfoFields
      }
    }
  `,
  [SubmissionFields, PageInfoFields],
);

export const PersonQuery = graphql(
  `
    query Person($id: ID!) {
      person(id: $id) {
        ...PersonNameFields
        consentState
        adsConsentState
        fields {
          key
          value
        }
        credit {
          first {
            ...OriginFields
          }
          last {
            ...OriginFields
          }
        }
        crmStage
        crmLane {
          name
        }
        enrolments {
          ...EnrolmentFields
        }
        merges(includeUndone: true) {
          ...MergeFields
        }
        events(first: 50) {
          ...EventPage
        }
        submissions(first: 10) {
          ...PersonSubmissionPage
        }
      }
    }
  `,
  [PersonNameFields, OriginFields, EnrolmentFields, MergeFields, EventPage, PersonSubmissionPage],
);

export const PersonProbe = graphql(`
  query PersonProbe($id: ID!) {
    person(id: $id) {
      id
      status
      crmStage
      events(first: 50) {
        nodes {
          id
        }
      }
      submissions(first: 10) {
        nodes {
          id
        }
      }
    }
  }
`);

// Older pages leave the name out, so that reading on adds nothing to the access log.

export const OlderPersonEventsQuery = graphql(
  `
    query OlderPersonEvents($id: ID!, $after: String!) {
      person(id: $id) {
        events(first: 50, after: $after) {
          ...EventPage
        }
      }
    }
  `,
  [EventPage],
);

export const OlderPersonSubmissionsQuery = graphql(
  `
    query OlderPersonSubmissions($id: ID!, $after: String!) {
      person(id: $id) {
        submissions(first: 20, after: $after) {
          ...PersonSubmissionPage
        }
      }
    }
  `,
  [PersonSubmissionPage],
);
