import { useQuery } from "urql";

import { graphql } from "../../../graph/graphql.ts";
import { en as common } from "../../../i18n/en.ts";
import type { Condition } from "./conditions.ts";

// The choices are no personal data, so opening a picker adds nothing to the access log.
const ChoicesQuery = graphql(`
  query FilterChoices(
    $search: String!
    $key: String!
    $field: Boolean!
    $campaign: Boolean!
    $source: Boolean!
    $medium: Boolean!
    $channel: Boolean!
    $stage: Boolean!
    $property: Boolean!
  ) {
    filterChoices {
      field: fieldValues(key: $key, search: $search) @include(if: $field)
      campaign: campaigns(search: $search) @include(if: $campaign)
      source: sources(search: $search) @include(if: $source)
      medium: mediums(search: $search) @include(if: $medium)
      channel: channels @include(if: $channel)
      stage: stages(search: $search) @include(if: $stage)
      properties @include(if: $property) {
        id
        name
      }
    }
  }
`);

/** How many values the server gives at once. */
export const maxChoices = 200;

export const searchableKinds: Condition["kind"][] = ["field", "campaign", "source", "medium", "stage"];

const answers = Object.keys(common.consent.states);
const fixedChoices: Partial<Record<Condition["kind"], string[]>> = {
  enrolled: ["yes", "no"],
  touch: ["LAST", "FIRST"],
  ads: answers,
  analytics: answers,
};

export interface Choice {
  value: string;
  /** Set where the value's own words would not do. */
  label?: string;
}

/** Returns the values that exist for a condition. They are undefined until they come. */
export function useChoices(condition: Condition, search: string): { choices?: Choice[]; failed: boolean } {
  const { kind } = condition;
  const fixed = fixedChoices[kind];
  const variables = {
    search,
    key: kind === "field" ? condition.key : "",
    field: kind === "field",
    campaign: kind === "campaign",
    source: kind === "source",
    medium: kind === "medium",
    channel: kind === "channel",
    stage: kind === "stage",
    property: kind === "property",
  };
  const [{ data, error }] = useQuery({ query: ChoicesQuery, variables, pause: Boolean(fixed) });

  const { field, campaign, source, medium, channel, stage, properties } = data?.filterChoices ?? {};
  const values = fixed ?? field ?? campaign ?? source ?? medium ?? channel ?? stage;
  const choices =
    values?.map((value) => ({ value })) ?? properties?.map(({ id, name }) => ({ value: id, label: name }));
  return { choices, failed: Boolean(error) };
}
