import { graphql, type ResultOf, type VariablesOf } from "../../graph/graphql.ts";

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
  query ReplacedSpend($source: String!, $from: Date!, $to: Date!, $scopes: [SpendScope!]!, $campaignIds: [String!]) {
    replacedSpend(source: $source, from: $from, to: $to, scopes: $scopes, campaignIds: $campaignIds) {
      accountId
      accountName
      amount
    }
  }
`);

export const RenamedQuery = graphql(`
  query PossiblyRenamedSpend(
    $source: String!
    $from: Date!
    $to: Date!
    $scopes: [SpendScope!]!
    $campaignIds: [String!]
  ) {
    possiblyRenamedSpend(source: $source, from: $from, to: $to, scopes: $scopes, campaignIds: $campaignIds) {
      accountId
      accountName
      campaignId
      campaignName
      amount
    }
  }
`);

/** A load that is yet to be sent. */
export type PlannedLoad = VariablesOf<typeof ReplacedQuery>;
export type Scope = PlannedLoad["scopes"][number];

export const RecordSpend = graphql(`
  mutation RecordSpend($input: SpendInput!) {
    recordSpend(input: $input)
  }
`);
