import { Badge, Stack, Tabs } from "@mantine/core";
import { useState } from "react";

import { useLiveQuery } from "../graph/watching.ts";
import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Failed, Incomplete, Loading } from "../ui/states.tsx";
import { DiscoveryQueue } from "./DiscoveryQueue.tsx";
import { CatalogsQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";
import { waitingFields } from "./waiting.ts";
import { Words } from "./Words.tsx";

const catalogs = ["BUSINESS_KEY", "EVENT_TYPE", "ACQUISITION_PARAM"] as const;

export const CatalogsPage = guarded(
  Catalogues,
  "capture.catalog.read",
  "capture.catalog.manage",
  "capture.properties.manage",
);

function Catalogues() {
  const t = useStrings();
  const [{ data, error }, reload] = useLiveQuery({ query: CatalogsQuery, variables: {} });
  const [mapped, setMapped] = useState<string[]>([]);

  const waiting = data ? waitingFields(data, mapped) : [];
  return (
    <Stack>
      <PageHeader tabTitle={t("title")} title={t("title")} subtitle={t("subtitle")} />
      {!data && (error ? <Failed error={error} retry={reload} /> : <Loading />)}
      {data && error && <Incomplete />}
      {data && (
        <Tabs defaultValue="queue" keepMounted={false}>
          <Tabs.List mb="md">
            <Tabs.Tab value="queue">
              {t("queue.title")}{" "}
              {waiting.length > 0 && (
                <Badge component="span" color="orange" size="sm" ml={4}>
                  {waiting.length}
                </Badge>
              )}
            </Tabs.Tab>
            {catalogs.map((catalog) => (
              <Tabs.Tab key={catalog} value={catalog}>
                {t(`${catalog}.title`)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value="queue">
            <DiscoveryQueue
              data={data}
              fields={waiting}
              reload={reload}
              onMapped={(id) => {
                setMapped((ids) => [...ids, id]);
              }}
            />
          </Tabs.Panel>
          {catalogs.map((catalog) => (
            <Tabs.Panel key={catalog} value={catalog}>
              <Words catalog={catalog} data={data} reload={reload} />
            </Tabs.Panel>
          ))}
        </Tabs>
      )}
    </Stack>
  );
}
