import { Alert, Badge, Button, Code, Group, Menu, Stack, Text } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { Fragment, useState } from "react";
import { type CombinedError, useClient } from "urql";

import { Refused } from "../editing/Refused.tsx";
import { PropertyQuery, UpdateProperty } from "../properties/queries.ts";
import { type TargetGroup, useTargets } from "../properties/targets.ts";
import { useCan } from "../session/viewer.ts";
import { Card } from "../ui/Card.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { type Column, RecordTable } from "../ui/RecordTable.tsx";
import { Notice } from "../ui/states.tsx";
import { AddEntry, type Catalogs } from "./queries.ts";
import { useStrings } from "./strings.ts";
import type { WaitingField } from "./waiting.ts";

type Target = TargetGroup["items"][number];

interface Props {
  data: Catalogs;
  fields: WaitingField[];
  reload: () => void;
  onMapped: (id: string) => void;
}

export function DiscoveryQueue({ data, fields, reload, onMapped }: Props) {
  const t = useStrings();
  const client = useClient();
  const catalogues = useCan("capture.catalog.manage");
  const maps = useCan("capture.properties.manage");
  const targets = useTargets(data.catalogEntries);
  const [outcome, setOutcome] = useState<{ busy?: boolean; error?: CombinedError; done?: string }>({});

  async function catalogue({ key, label }: WaitingField) {
    setOutcome({ ...outcome, busy: true });
    const { error } = await client.mutation(AddEntry, { catalog: "BUSINESS_KEY", key, label });
    setOutcome(error ? { error } : { done: t("queue.catalogued", { key }) });
    reload();
  }

  /** A field map is saved whole, so it is read at the last moment. */
  async function map({ id, key, property }: WaitingField, target: Target) {
    if (!property) return;
    setOutcome({ ...outcome, busy: true });
    const read = await client.query(PropertyQuery, { id: property.id });
    if (!read.data?.property) {
      setOutcome({ error: read.error });
      return;
    }
    const { version, name, origins, fieldMap } = read.data.property;
    const input = {
      name,
      origins,
      fieldMap: [...fieldMap.filter(({ field }) => field !== key), { field: key, target: target.value }],
    };
    const { error } = await client.mutation(UpdateProperty, { id: property.id, version, input });
    setOutcome(error ? { error } : { done: t("queue.mapped", { key, target: target.label }) });
    if (!error) onMapped(id);
  }

  const columns: Column<WaitingField>[] = [
    {
      title: t("queue.field"),
      width: 27,
      cell: ({ key, label, personal, pages }) => (
        <>
          {label !== key && <Text size="sm">{label}</Text>}
          <Code style={{ overflowWrap: "anywhere" }}>{key}</Code>{" "}
          {personal && <Badge color="orange">{t("queue.personal")}</Badge>}
          <Text size="xs" c="dimmed" lineClamp={3} title={pages.join("\n")}>
            {pages.join(" · ")}
          </Text>
        </>
      ),
    },
    { title: t("queue.property"), width: 20, cell: ({ property }) => property?.name },
    { title: t("queue.times"), width: 8, cell: ({ times }) => times },
    { title: t("queue.lastSeen"), width: 20, cell: ({ lastSeenAt }) => <DateTime at={lastSeenAt} /> },
  ];
  const actions: Column<WaitingField> = {
    title: t("actions"),
    width: 25,
    cell: (field) => (
      <Group gap={6}>
        {catalogues && !field.personal && (
          <Button variant="default" size="xs" disabled={outcome.busy} onClick={() => void catalogue(field)}>
            {t("queue.catalogue")}
          </Button>
        )}
        {maps && field.property && (
          <MapMenu targets={targets} disabled={outcome.busy} choose={(target) => void map(field, target)} />
        )}
      </Group>
    ),
  };

  return (
    <Stack>
      <Refused error={outcome.error} />
      {outcome.done && (
        <Alert role="status" color="teal">
          {outcome.done}
        </Alert>
      )}
      {data.discoveryQueue.overflow > 0 && (
        <Alert role="note" color="orange">
          {t("queue.overflow", { times: data.discoveryQueue.overflow })}
        </Alert>
      )}
      <Card flush title={t("queue.title")} why={t("queue.why")}>
        {fields.length === 0 ? (
          <Notice icon={IconChecks} title={t("queue.empty")} why={t("queue.emptyWhy")} />
        ) : (
          <RecordTable
            label={t("queue.title")}
            columns={catalogues || maps ? [...columns, actions] : columns}
            rows={fields}
          />
        )}
      </Card>
    </Stack>
  );
}

function MapMenu({
  targets,
  disabled,
  choose,
}: {
  targets: TargetGroup[];
  disabled?: boolean;
  choose: (target: Target) => void;
}) {
  const t = useStrings();
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <Button variant="default" size="xs" disabled={disabled}>
          {t("queue.map")}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="45vh" style={{ overflowY: "auto" }}>
        {targets.map(({ group, items }) => (
          <Fragment key={group}>
            <Menu.Label>{group}</Menu.Label>
            {items.map((target) => (
              <Menu.Item
                key={target.value}
                onClick={() => {
                  choose(target);
                }}
              >
                {target.label}
              </Menu.Item>
            ))}
          </Fragment>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
