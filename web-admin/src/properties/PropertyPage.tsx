import { Stack, Tabs } from "@mantine/core";
import { IconPencil } from "@tabler/icons-react";
import { getRouteApi } from "@tanstack/react-router";
import { useQuery } from "urql";

import { ActionButton } from "../editing/actions.tsx";
import { useDialog } from "../editing/dialogs.tsx";
import { useCan } from "../session/viewer.ts";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Failed, Incomplete, Loading, NotFound } from "../ui/states.tsx";
import { Trail } from "../ui/Trail.tsx";
import { FieldMap } from "./FieldMap.tsx";
import { History } from "./History.tsx";
import { Install } from "./Install.tsx";
import { Keys } from "./Keys.tsx";
import { PropertyDialog } from "./PropertyDialog.tsx";
import { PropertyQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";

const route = getRouteApi("/shell/properties/$propertyId");

export function PropertyPage() {
  const t = useStrings();
  const { propertyId } = route.useParams();
  const { tab } = route.useSearch();
  const navigate = route.useNavigate();
  const manages = useCan("capture.properties.manage");
  const [{ data, error, fetching }, reload] = useQuery({ query: PropertyQuery, variables: { id: propertyId } });
  const { open, dialog } = useDialog(reload);

  const property = data?.property;
  if (!property) {
    if (error) return <Failed error={error} retry={reload} />;
    return data ? <NotFound /> : <Loading />;
  }

  return (
    <Stack>
      <Trail to="/properties" parent={t("title")} here={t("property")} />
      <PageHeader
        tabTitle={property.name}
        title={property.name}
        subtitle={property.origins.join(" · ") || t("noOrigins")}
        actions={
          manages && (
            <ActionButton
              variant="default"
              leftSection={<IconPencil size={16} aria-hidden />}
              disabled={fetching}
              action={{ label: t("edit"), dialog: <PropertyDialog property={property} /> }}
              open={open}
            />
          )
        }
      />
      {error && <Incomplete />}
      <Tabs
        value={tab ?? "install"}
        keepMounted={false}
        onChange={(to) =>
          void navigate({
            search: { tab: to === "fields" || to === "keys" || to === "history" ? to : undefined },
            replace: true,
          })
        }
      >
        <Tabs.List mb="md">
          {(["install", "fields", "keys", "history"] as const).map((value) => (
            <Tabs.Tab key={value} value={value}>
              {t(`tabs.${value}`)}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value="install">
          <Install property={property} />
        </Tabs.Panel>
        <Tabs.Panel value="fields">
          <FieldMap property={property} reload={reload} />
        </Tabs.Panel>
        <Tabs.Panel value="keys">
          <Keys property={property} reload={reload} />
        </Tabs.Panel>
        <Tabs.Panel value="history">
          <History key={property.version} id={property.id} />
        </Tabs.Panel>
      </Tabs>
      {dialog}
    </Stack>
  );
}
