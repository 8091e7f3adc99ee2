import { graphql } from "../../graph/graphql.ts";
import { PageInfoFields } from "../../graph/paging.ts";
import { EventPage, SubmissionFields } from "../journey/fragments.ts";
import { PersonNameFields } from "../naming.ts";

const BrowserSubmissionPage = graphql(
  `
    fragment BrowserSubmissionPage on SubmissionConnection {
      nodes {
        ...SubmissionFields
        processed
        person {
          ...PersonNameFields
        }
      }
      pageInfo {
        ...PageInfoFields
      }
    }
  `,
  [SubmissionFields, PersonNameFields, PageInfoFields],
);

export const BrowserQuery = graphql(
  `
    query Browser($id: ID!) {
      lead(id: $id) {
        id
        sharingState
        firstSeenAt
        lastSeenAt
        property {
          name
        }
        person {
          ...PersonNameFields
        }
        events(first: 50) {
          ...EventPage
        }
        submissions(first: 10) {
          ...BrowserSubmissionPage
        }
      }
    }
  `,
  [PersonNameFields, EventPage, BrowserSubmissionPage],
);

export const BrowserProbe = graphql(`
  query BrowserProbe($id: ID!) {
    lead(id: $id) {
      sharingState
      lastSeenAt
      person {
        id
      }
      submissions(first: 10) {
        nodes {
          id
          processed
          crmStage
        }
      }
    }
  }
`);

export const OlderBrowserEventsQuery = graphql(
  `
    query OlderBrowserEvents($id: ID!, $after: String!) {
      lead(id: $id) {
        events(first: 50, after: $after) {
          ...EventPage
        }
      }
    }
  `,
  [EventPage],
);

export const OlderBrowserSubmissionsQuery = graphql(
  `
    query OlderBrowserSubmissions($id: ID!, $after: String!) {
      lead(id: $id) {
        submissions(first: 20, after: $after) {
          ...BrowserSubmissionPage
        }
      }
    }
  `,
  [BrowserSubmissionPage],
);
