import { graphql, type ResultOf } from "../../graph/graphql.ts";

export const SpendQuery = graphql(`
  query Spend($from: Date!, $to: Date!) {
    spend(from: $from, to: $to) {
      total
      unmatched
      campaignsLeftOut
      trafficCampaigns
      campaigns {
        source
        accountId
        accountName
        campaignId
        campaignName
        amount
        isSpread
        matchedTo
        matchedBy
      }
    }
    spendLoads {
      id
      loadedAt
      way
      name
      source
      from
      to
      total
      standing
      currency
      rate
    }
  }
`);

export type Spending = ResultOf<typeof SpendQuery>["spend"];
export type SpentCampaign = Spending["campaigns"][number];
export type Load = ResultOf<typeof SpendQuery>["spendLoads"][number];

export const ReplacedQuery = graphql(`
  query ReplacedSpend($source: String!, $from: Date!, $to: Date!, $scopes: [SpendScope!]!) {
    replacedSpend(source: $source, from: $from, to: $to, scopes: $scopes) {
      accountId
      accountName
      amount
    }
  }
`);

export const RecordSpend = graphql(`
  mutation RecordSpend($input: SpendInput!) {
    recordSpend(input: $input)
  }
`);
