import { graphql } from "../../graph/graphql.ts";
import { RevisionFields } from "../../history/Revisions.tsx";

export const RetentionQuery = graphql(
  `
    query Retention {
      retention {
        days
        version
        history {
          ...RevisionFields
        }
      }
    }
  `,
  [RevisionFields],
);

export const PreviewQuery = graphql(`
  query RetentionPreview($days: Int!) {
    retentionPreview(days: $days) {
      idleSince
      due
      people
    }
  }
`);

export const SetMutation = graphql(`
  mutation SetRetention($version: Int!, $days: Int) {
    setRetention(version: $version, days: $days) {
      version
    }
  }
`);

export const ApplyMutation = graphql(`
  mutation ApplyRetention($version: Int!) {
    applyRetention(version: $version) {
      id
    }
  }
`);
