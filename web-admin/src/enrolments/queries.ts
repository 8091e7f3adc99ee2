import { graphql, type ResultOf } from "../graph/graphql.ts";
import { CommandFields } from "../merges/command/command.ts";

export const EnrolmentFields = graphql(`
  fragment EnrolmentFields on Enrolment {
    id
    enrolledAt
    product
    amount
    currency
    externalId
    cancelledAt
    cancelledBy
    reports {
      source
      system
      withdrawnAt
    }
  }
`);

export type Enrolment = ResultOf<typeof EnrolmentFields>;

export const EnrolmentProductsQuery = graphql(`
  query EnrolmentProducts {
    products {
      id
      name
    }
  }
`);

export const EnrolMutation = graphql(
  `
    mutation EnrolPerson(
      $id: ID!
      $reason: String!
      $date: Date
      $productId: ID
      $product: String
      $amount: Decimal
      $externalId: String
      $discountId: ID
      $key: String!
    ) {
      command: enrolPerson(
        id: $id
        reason: $reason
        date: $date
        productId: $productId
        product: $product
        amount: $amount
        externalId: $externalId
        discountId: $discountId
        idempotencyKey: $key
      ) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

export const CancelMutation = graphql(
  `
    mutation CancelEnrolment($personId: ID!, $enrolmentId: ID!, $reason: String!, $key: String!) {
      command: cancelEnrolment(personId: $personId, enrolmentId: $enrolmentId, reason: $reason, idempotencyKey: $key) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);
