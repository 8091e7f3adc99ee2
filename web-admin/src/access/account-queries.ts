import { graphql } from "../graph/graphql.ts";
import { RevisionFields } from "../history/Revisions.tsx";
import { RoleFields } from "./roles.tsx";

export const AccountsQuery = graphql(
  `
    query ServiceAccounts {
      serviceAccounts {
        id
        name
        version
        revealBudget
        secretIssuedAt
        oldSecretsUntil
        role {
          ...RoleFields
        }
        history {
          ...RevisionFields
        }
      }
      roles {
        ...RoleFields
      }
    }
  `,
  [RoleFields, RevisionFields],
);

export const CreateAccount = graphql(`
  mutation CreateServiceAccount($name: String!, $roleId: ID!) {
    client: createServiceAccount(name: $name, roleId: $roleId) {
      id
      secret
    }
  }
`);

export const UpdateAccount = graphql(`
  mutation UpdateServiceAccount($id: ID!, $version: Int!, $name: String!, $roleId: ID!) {
    updateServiceAccount(id: $id, version: $version, name: $name, roleId: $roleId) {
      id
    }
  }
`);

export const RotateSecret = graphql(`
  mutation RotateSecret($id: ID!, $version: Int!, $graceHours: Int!) {
    client: rotateSecret(id: $id, version: $version, graceHours: $graceHours) {
      id
      secret
    }
  }
`);

export const GrantBudget = graphql(`
  mutation GrantRevealBudget($id: ID!, $version: Int!, $perHour: Int!) {
    grantRevealBudget(id: $id, version: $version, perHour: $perHour) {
      id
    }
  }
`);

export const DeleteAccount = graphql(`
  mutation DeleteServiceAccount($id: ID!, $version: Int!) {
    deleteServiceAccount(id: $id, version: $version) {
      id
    }
  }
`);
