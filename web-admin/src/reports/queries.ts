import { graphql, type ResultOf } from "../graph/graphql.ts";

export const ChoicesQuery = graphql(`
  query ReportChoices {
    reportChoices {
      properties {
        id
        name
      }
      fieldKeys
    }
  }
`);

export const ValuesQuery = graphql(`
  query ReportValues($from: Date!, $to: Date!, $propertyId: ID, $fieldKey: String) {
    funnel(from: $from, to: $to, propertyId: $propertyId, fieldKey: $fieldKey, by: FIELD) {
      rows {
        value
      }
    }
  }
`);

const CountFields = graphql(`
  fragment CountFields on FunnelCounts {
    visits
    formViews
    submissions
    people
    enrolments
    revenue
  }
`);

export const FunnelQuery = graphql(
  `
    query Funnel(
      $from: Date!
      $to: Date!
      $propertyId: ID
      $fieldKey: String
      $fieldValue: String
      $by: Grouping!
      $touch: Touch!
    ) {
      days: funnel(from: $from, to: $to, propertyId: $propertyId, fieldKey: $fieldKey, fieldValue: $fieldValue) {
        total {
          ...CountFields
        }
        rows {
          day
          counts {
            ...CountFields
          }
        }
        valueMayBeInOther
        csv
      }
      groups: funnel(
        from: $from
        to: $to
        propertyId: $propertyId
        fieldKey: $fieldKey
        fieldValue: $fieldValue
        by: $by
        touch: $touch
      ) {
        rows {
          property {
            name
          }
          source
          medium
          campaign
          value
          counts {
            ...CountFields
          }
        }
        other {
          ...CountFields
        }
        groupsLeftOut
        csv
      }
      formHealth(from: $from, to: $to, propertyId: $propertyId) {
        forms {
          property {
            id
            name
          }
          name
          silentSince
        }
      }
    }
  `,
  [CountFields],
);

export const FormHealthQuery = graphql(`
  query FormHealth($from: Date!, $to: Date!, $propertyId: ID) {
    formHealth(from: $from, to: $to, propertyId: $propertyId) {
      forms {
        property {
          id
          name
        }
        name
        seen
        started
        sent
        silentSince
        fields {
          key
          filled
          invalid
          leftAfter
        }
        otherFields {
          filled
          invalid
          leftAfter
        }
        errors {
          code
          count
        }
      }
      formsLeftOut
      other {
        seen
        started
        sent
        otherFields: fields {
          filled
          invalid
          leftAfter
        }
        errors {
          code
          count
        }
      }
      csv
    }
  }
`);

export const steps = ["visits", "formViews", "submissions", "people", "enrolments"] as const;

export type Step = (typeof steps)[number];
export type Counts = ResultOf<typeof CountFields>;
export type Funnel = ResultOf<typeof FunnelQuery>;
export type Form = ResultOf<typeof FormHealthQuery>["formHealth"]["forms"][number];
export type OtherForms = NonNullable<ResultOf<typeof FormHealthQuery>["formHealth"]["other"]>;
