import { graphql, type ResultOf } from "../graph/graphql.ts";
import { RevisionFields } from "../history/Revisions.tsx";

export const UploadsQuery = graphql(
  `
    query Uploads {
      uploadContexts {
        id
        key
        editorRoleIds
        editable
        version
        history {
          ...RevisionFields
        }
        policies {
          id
          context
          contentType
          maxBytes
          uploadTtlSeconds
          downloadTtlSeconds
          pendingTtlSeconds
          enabled
          version
          history {
            ...RevisionFields
          }
        }
      }
      uploadEditorRoles {
        id
        name
      }
    }
  `,
  [RevisionFields],
);

export type Context = ResultOf<typeof UploadsQuery>["uploadContexts"][number];
export type Policy = Context["policies"][number];
export type EditorRole = ResultOf<typeof UploadsQuery>["uploadEditorRoles"][number];

export const lifetimes = ["uploadTtlSeconds", "downloadTtlSeconds", "pendingTtlSeconds"] as const;

export const SetContext = graphql(`
  mutation SetUploadContext($version: Int!, $input: UploadContextInput!) {
    setUploadContext(version: $version, input: $input) {
      id
    }
  }
`);

export const SetPolicy = graphql(`
  mutation SetUploadPolicy($version: Int!, $input: UploadPolicyInput!) {
    setUploadPolicy(version: $version, input: $input) {
      id
    }
  }
`);
