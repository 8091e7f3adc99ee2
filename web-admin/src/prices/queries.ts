import { graphql, type ResultOf } from "../graph/graphql.ts";
import { RevisionFields } from "../history/Revisions.tsx";

export const readers = [
  "commercial.prices.read",
  "commercial.prices.manage",
  "commercial.discounts.request",
  "commercial.discounts.approve",
] as const;

export const PricesQuery = graphql(
  `
    query Prices {
      products {
        id
        name
        version
        externalIds {
          system
          code
        }
        lots {
          id
          name
          price
          firstDay
          lastDay
        }
        history {
          ...RevisionFields
        }
      }
      discounts {
        id
        name
        productId
        percent
        amount
        firstDay
        lastDay
        stacks
        version
        history {
          ...RevisionFields
        }
      }
    }
  `,
  [RevisionFields],
);

export type Prices = ResultOf<typeof PricesQuery>;
export type Product = Prices["products"][number];
export type Discount = Prices["discounts"][number];

export const LotsQuery = graphql(
  `
    query Lots {
      products {
        id
        name
        externalIds {
          system
          code
        }
        lots {
          id
          name
          price
          firstDay
          lastDay
          version
          history {
            ...RevisionFields
          }
        }
      }
    }
  `,
  [RevisionFields],
);

export type Lot = ResultOf<typeof LotsQuery>["products"][number]["lots"][number];

export const QuoteQuery = graphql(`
  query Quote($productId: ID!, $date: Date, $discountIds: [ID!]) {
    quote(productId: $productId, date: $date, discountIds: $discountIds) {
      date
      total
      lines {
        ruleId
        ruleVersion
        name
        amount
      }
    }
  }
`);

export const CreateProduct = graphql(`
  mutation CreateProduct($input: ProductInput!) {
    saved: createProduct(input: $input) {
      id
    }
  }
`);

export const UpdateProduct = graphql(`
  mutation UpdateProduct($id: ID!, $version: Int!, $input: ProductInput!) {
    saved: updateProduct(id: $id, version: $version, input: $input) {
      id
    }
  }
`);

export const DeleteProduct = graphql(`
  mutation DeleteProduct($id: ID!, $version: Int!) {
    deleteProduct(id: $id, version: $version) {
      id
    }
  }
`);

export const CreateLot = graphql(`
  mutation CreateLot($input: LotInput!) {
    saved: createLot(input: $input) {
      id
    }
  }
`);

export const UpdateLot = graphql(`
  mutation UpdateLot($id: ID!, $version: Int!, $input: LotInput!) {
    saved: updateLot(id: $id, version: $version, input: $input) {
      id
    }
  }
`);

export const DeleteLot = graphql(`
  mutation DeleteLot($id: ID!, $version: Int!) {
    deleteLot(id: $id, version: $version) {
      id
    }
  }
`);

export const CreateDiscount = graphql(`
  mutation CreateDiscount($input: DiscountInput!) {
    saved: createDiscount(input: $input) {
      id
    }
  }
`);

export const UpdateDiscount = graphql(`
  mutation UpdateDiscount($id: ID!, $version: Int!, $input: DiscountInput!) {
    saved: updateDiscount(id: $id, version: $version, input: $input) {
      id
    }
  }
`);

export const DeleteDiscount = graphql(`
  mutation DeleteDiscount($id: ID!, $version: Int!) {
    deleteDiscount(id: $id, version: $version) {
      id
    }
  }
`);
