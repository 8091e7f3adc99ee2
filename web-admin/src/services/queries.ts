import { graphql, type ResultOf } from "../graph/graphql.ts";

export const ServicesQuery = graphql(`
  query OutsideServices {
    outsideServices {
      name
      subscriptions
      publications
      holdsPersonalData
      updatedAt
      queue {
        consumers
        waiting
        deadLetters
      }
      subgraph {
        state
        problem
      }
    }
  }
`);

export type Service = ResultOf<typeof ServicesQuery>["outsideServices"][number];
