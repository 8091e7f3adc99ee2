import { Checkbox, SimpleGrid, Stack, Text } from "@mantine/core";
import { useId } from "react";
import { useTranslation } from "react-i18next";

import { graphql, type ResultOf } from "../graph/graphql.ts";
import { useViewer } from "../session/viewer.ts";

export const PermissionFields = graphql(`
  fragment PermissionFields on Permission {
    code
    area
    service
    description
  }
`);

export type CataloguedPermission = ResultOf<typeof PermissionFields>;

/** Names a permission's group: the outside service that declares it, or else its area of the menu. */
export function useGroupName(): (permission: CataloguedPermission) => string {
  const { t } = useTranslation(["access", "menu"]);
  return ({ area, service }) =>
    service ? t("roles.outsideService", { name: service }) : t(`menu:areas.${area}`, { defaultValue: area });
}

/** A checkbox for each permission. It goes inside a Checkbox.Group. */
export function PermissionGroups({ catalogue }: { catalogue: CataloguedPermission[] }) {
  const groupName = useGroupName();
  return (
    <SimpleGrid cols={{ base: 1, xs: 2, md: 3 }} mt="sm" verticalSpacing="sm">
      {[...Map.groupBy(catalogue, groupName)].map(([name, permissions]) => (
        <PermissionGroup key={name} name={name} permissions={permissions} />
      ))}
    </SimpleGrid>
  );
}

function PermissionGroup({ name, permissions }: { name: string; permissions: CataloguedPermission[] }) {
  const { t } = useTranslation("access");
  const own = useViewer().permissions;
  const nameId = useId();

  function label({ code, service, description }: CataloguedPermission): string {
    if (!service) return t(`permissions.${code.replaceAll(".", "_")}`, { defaultValue: code });
    // A service's own words do not go through t, which would expand any placeholder in them.
    return description?.length ? description : code;
  }

  return (
    <Stack role="group" aria-labelledby={nameId} gap={6}>
      <Text id={nameId} size="xs" fw={600} c="dimmed">
        {name}
      </Text>
      {permissions.map((permission) => (
        <Checkbox
          key={permission.code}
          value={permission.code}
          title={permission.code}
          radius="sm"
          disabled={!own.includes(permission.code)}
          label={label(permission)}
        />
      ))}
    </Stack>
  );
}
