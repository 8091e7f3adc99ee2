import { graphql, type ResultOf } from "../../graph/graphql.ts";
import { RevisionFields } from "../../history/Revisions.tsx";

export const PipelinesQuery = graphql(
  `
    query Pipelines {
      pipelines {
        id
        name
        externalId
        fieldKey
        fieldValue
        translatesOnly
        version
        lanes {
          name
          externalId
          state
        }
        history {
          ...RevisionFields
        }
      }
    }
  `,
  [RevisionFields],
);

export type Pipeline = ResultOf<typeof PipelinesQuery>["pipelines"][number];
export type Lane = Pipeline["lanes"][number];

export const CreatePipeline = graphql(`
  mutation CreatePipeline($input: PipelineInput!) {
    saved: createPipeline(input: $input) {
      id
    }
  }
`);

export const UpdatePipeline = graphql(`
  mutation UpdatePipeline($id: ID!, $version: Int!, $input: PipelineInput!) {
    saved: updatePipeline(id: $id, version: $version, input: $input) {
      id
    }
  }
`);

export const DeletePipeline = graphql(`
  mutation DeletePipeline($id: ID!, $version: Int!) {
    deletePipeline(id: $id, version: $version) {
      id
    }
  }
`);
