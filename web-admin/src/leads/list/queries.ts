import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { type Page, PageInfoFields } from "../../graph/paging.ts";
import { PersonNameFields } from "../naming.ts";
import { CreditFields } from "../Origin.tsx";

// A page of a list is one query, and so one row in the access log. No other query here reads a name.

export const PeopleQuery = graphql(
  `
    query People($after: String, $filter: Filter) {
      applicants(first: 25, after: $after, filter: $filter) {
        nodes {
          ...PersonNameFields
          fields {
            key
            value
          }
          crmStage
          crmLane {
            name
            state
          }
        }
        submissions {
          id
          submittedAt
          fields {
            key
            value
          }
          credit {
            ...CreditFields
          }
        }
        pageInfo {
          ...PageInfoFields
        }
      }
      filterChoices {
        fieldKeys
        isRecounting
      }
    }
  `,
  [PersonNameFields, CreditFields, PageInfoFields],
);

type People = ResultOf<typeof PeopleQuery>["applicants"];

/** A person, with the submission by which they are on the list. */
export type Person = People["nodes"][number] & { listed: People["submissions"][number] | undefined };

export function pageOfPeople({ nodes, submissions, pageInfo }: People): Page<Person> {
  return { nodes: nodes.map((person, at) => ({ ...person, listed: submissions[at] })), pageInfo };
}

export const PeopleProbe = graphql(`
  query PeopleProbe($after: String, $filter: Filter) {
    applicants(first: 25, after: $after, filter: $filter) {
      nodes {
        id
        status
        crmStage
      }
      submissions {
        id
      }
    }
    filterChoices {
      isRecounting
    }
  }
`);

/** A count may take longer than a page, which does not wait for it. */
export const CountQuery = graphql(`
  query PeopleCount($filter: Filter) {
    applicants(first: 0, filter: $filter) {
      totalCount
      totalCountIsExact
    }
  }
`);

export const BrowsersQuery = graphql(
  `
    query Browsers($after: String, $filter: Filter) {
      leads(first: 25, after: $after, filter: $filter) {
        nodes {
          id
          sharingState
          lastSeenAt
          person {
            ...PersonNameFields
          }
          property {
            name
          }
          events(first: 1) {
            nodes {
              type
              url
            }
          }
        }
        pageInfo {
          ...PageInfoFields
        }
      }
      filterChoices {
        fieldKeys
      }
    }
  `,
  [PersonNameFields, PageInfoFields],
);

export const BrowsersProbe = graphql(`
  query BrowsersProbe($after: String, $filter: Filter) {
    leads(first: 25, after: $after, filter: $filter) {
      nodes {
        id
        sharingState
        lastSeenAt
        person {
          id
        }
      }
    }
  }
`);
