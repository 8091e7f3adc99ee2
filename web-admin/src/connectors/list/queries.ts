import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { RevisionFields } from "../../history/Revisions.tsx";
import { HealthFields } from "../health/queries.ts";
import { LeadFormsFields } from "../leadforms/queries.ts";

export const CheckFields = graphql(`
  fragment CheckFields on ConnectorCheck {
    version
    reason
    detail
    pipelines
    fields {
      key
      name
    }
  }
`);

export type Check = ResultOf<typeof CheckFields>;

export const ConnectorsQuery = graphql(
  `
    query Connectors($manages: Boolean!) {
      connectors {
        id
        kind
        vendorName
        isDestination
        name
        enabled
        version
        webhookUrl
        secretsSetAt
        activity {
          lastReceivedAt
          pending
          failed
          pausedUntil
        }
        health {
          ...HealthFields
        }
        check {
          ...CheckFields
        }
        leadForms {
          ...LeadFormsFields
        }
        settings @include(if: $manages) {
          key
          value
        }
        history @include(if: $manages) {
          ...RevisionFields
        }
      }
      connectorForms @include(if: $manages) {
        kind
        name
        isDestination
        hasCheck
        summary {
          en
          ptBR
        }
        webhookHelp {
          en
          ptBR
        }
        fields {
          key
          label {
            en
            ptBR
          }
          hint {
            en
            ptBR
          }
          isSecret
          isOptional
          isGenerated
          control
          suggested
        }
      }
    }
  `,
  [RevisionFields, CheckFields, HealthFields, LeadFormsFields],
);

export type Connector = ResultOf<typeof ConnectorsQuery>["connectors"][number];
export type Form = NonNullable<ResultOf<typeof ConnectorsQuery>["connectorForms"]>[number];
export type Field = Form["fields"][number];

export const CreateConnector = graphql(`
  mutation CreateConnector($kind: ConnectorKind!, $input: ConnectorInput!) {
    saved: createConnector(kind: $kind, input: $input) {
      id
      version
      webhookUrl
      signingSecret
    }
  }
`);

export const UpdateConnector = graphql(`
  mutation UpdateConnector($id: ID!, $version: Int!, $input: ConnectorInput!) {
    saved: updateConnector(id: $id, version: $version, input: $input) {
      id
      version
      webhookUrl
      signingSecret
    }
  }
`);

export const DeleteConnector = graphql(`
  mutation DeleteConnector($id: ID!, $version: Int!) {
    deleteConnector(id: $id, version: $version) {
      id
    }
  }
`);
