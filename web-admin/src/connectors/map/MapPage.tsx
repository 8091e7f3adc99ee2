import { Badge, Box, Group, Paper, Text, Title } from "@mantine/core";
import { IconLayoutKanban } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useQuery } from "urql";

import { type Action, CreateButton, RowMenu, useDeletion } from "../../editing/actions.tsx";
import { useDialog } from "../../editing/dialogs.tsx";
import { useCan } from "../../session/viewer.ts";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import classes from "../connectors.module.css";
import { Captioned, Intro } from "../parts.tsx";
import { useStrings } from "../strings.ts";
import { PipelineForm } from "./PipelineForm.tsx";
import { DeletePipeline, type Pipeline, PipelinesQuery } from "./queries.ts";

export function MapPage() {
  const t = useStrings();
  const deletion = useDeletion();
  const manages = useCan("connectors.pipelines.manage");
  const [{ data, error, fetching }, reload] = useQuery({ query: PipelinesQuery });
  const { open, dialog } = useDialog(reload);

  function actionsOf(pipeline: Pipeline): Action[] {
    const { id, version, name } = pipeline;
    return [
      { label: t("editing:edit"), dialog: <PipelineForm pipeline={pipeline} /> },
      deletion(name, t("map.deleteWhy"), (client) => client.mutation(DeletePipeline, { id, version })),
    ];
  }

  return (
    <>
      <Intro why={t("map.why")}>
        {manages && <CreateButton action={{ label: t("map.add"), dialog: <PipelineForm /> }} open={open} />}
      </Intro>
      {!data && <Paper>{error ? <Failed error={error} retry={reload} /> : <Loading />}</Paper>}
      {data?.pipelines.length === 0 && (
        <Paper>
          <Notice icon={IconLayoutKanban} title={t("map.empty")} why={t("map.emptyWhy")} />
        </Paper>
      )}
      {data?.pipelines.map((pipeline) => (
        <PipelineCard key={pipeline.id} pipeline={pipeline}>
          <RowMenu {...pipeline} actions={manages ? actionsOf(pipeline) : []} stale={fetching} open={open} />
        </PipelineCard>
      ))}
      {dialog}
    </>
  );
}

const colors: Record<string, string> = { ENROLLED: "teal", LOST: "red" };

function PipelineCard({ pipeline, children }: { pipeline: Pipeline; children: ReactNode }) {
  const t = useStrings();
  const { name, externalId, fieldKey, fieldValue, translatesOnly, lanes } = pipeline;
  const unconditional = t(translatesOnly ? "map.none" : "map.rest");
  return (
    <Paper component="section" aria-label={name} p="md">
      <Group align="flex-start" wrap="nowrap" mb="sm">
        <Box flex={1}>
          <Title order={2}>{name}</Title>
          <Text size="sm" c="dimmed">
            {fieldKey ? t("map.where", { key: fieldKey, value: fieldValue }) : unconditional} ·{" "}
            {t("map.idIs", { id: externalId })}
          </Text>
        </Box>
        {children}
      </Group>
      <ol className={classes.lanes}>
        {lanes.map((lane) => (
          <li key={lane.externalId}>
            <Captioned caption={lane.externalId}>
              <Text size="sm" fw={550}>
                {lane.name}
              </Text>
            </Captioned>
            <Badge mt={6} color={colors[lane.state] ?? "indigo"}>
              {t(`map.states.${lane.state}`)}
            </Badge>
          </li>
        ))}
      </ol>
    </Paper>
  );
}
