import { NativeSelect, type NativeSelectProps } from "@mantine/core";
import { useQuery } from "urql";

import { graphql, type ResultOf } from "../graph/graphql.ts";
import { useViewer } from "../session/viewer.ts";
import { useStrings } from "./strings.ts";

export const RoleFields = graphql(`
  fragment RoleFields on Role {
    id
    name
    permissions
    administrator
  }
`);

export type Role = ResultOf<typeof RoleFields>;

const CatalogueQuery = graphql(`
  query PermissionCatalogue {
    permissions {
      code
      area
    }
  }
`);

function useCatalogue() {
  return useQuery({ query: CatalogueQuery })[0].data?.permissions;
}

/** Tells whether the viewer has all that a role has, without which they can neither grant it nor change its holders. */
export function useCovers(): (role: Role) => boolean {
  const catalogue = useCatalogue();
  const { permissions } = useViewer();
  return (role) => {
    const needed = role.administrator ? catalogue?.map(({ code }) => code) : role.permissions;
    return needed?.every((code) => permissions.includes(code)) ?? false;
  };
}

export function RoleField({ roles, ...props }: Pick<NativeSelectProps, "value" | "onChange"> & { roles: Role[] }) {
  const t = useStrings();
  const covers = useCovers();
  const options = roles.map((role) => ({ value: role.id, label: role.name, disabled: !covers(role) }));
  return (
    <NativeSelect
      label={t("role")}
      description={t("beyondYou")}
      required
      withAsterisk={false}
      data={[{ value: "", label: t("chooseRole"), disabled: true }, ...options]}
      {...props}
    />
  );
}
