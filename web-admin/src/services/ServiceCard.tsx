import { Badge, Code, Group, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Card } from "../ui/Card.tsx";
import { DateTime } from "../ui/DateTime.tsx";
import { Fact, Facts } from "../ui/Facts.tsx";
import type { Service } from "./queries.ts";
import { useStrings } from "./strings.ts";

const subgraphColours = { UP: "teal", DOWN: "red", LEFT_OUT: "red" };

/** How a service is doing, beside what it was granted. */
export function ServiceCard({ service }: { service: Service }) {
  const t = useStrings();
  return (
    <Card title={service.name}>
      <SimpleGrid cols={{ base: 1, lg: 2 }} spacing="xl" verticalSpacing="xs" style={{ alignItems: "start" }}>
        <Facts>
          <Fact label={t("queue.title")}>
            <QueueState queue={service.queue} />
          </Fact>
          {service.queue && <QueueCounts queue={service.queue} />}
          <Fact label={t("subgraph.title")}>
            <SubgraphState subgraph={service.subgraph} />
          </Fact>
        </Facts>
        <Facts>
          <Fact label={t("subscriptions")}>
            <FactTypes types={service.subscriptions} />
          </Fact>
          <Fact label={t("publications")}>
            <FactTypes types={service.publications} />
          </Fact>
          <Fact label={t("personalData")}>
            {t(service.holdsPersonalData ? "holdsPersonalData" : "holdsNoPersonalData")}
          </Fact>
          <Fact label={t("updatedAt")}>
            <DateTime at={service.updatedAt} />
          </Fact>
        </Facts>
      </SimpleGrid>
    </Card>
  );
}

function QueueState({ queue }: Pick<Service, "queue">) {
  const t = useStrings();
  if (!queue) {
    return (
      <Explained why={t("queue.unreachable")}>
        <Badge color="orange">{t("queue.states.unknown")}</Badge>
      </Explained>
    );
  }
  if (queue.consumers === 0) {
    // A service that only publishes, or only has a subgraph, has no reason to connect.
    return (
      <Explained why={t("queue.noConsumers")}>
        <Badge color={queue.waiting > 0 ? "orange" : "gray"}>{t("queue.states.disconnected")}</Badge>
      </Explained>
    );
  }
  return (
    <Explained why={t("queue.consumers", { count: queue.consumers })}>
      <Badge color="teal">{t("queue.states.connected")}</Badge>
    </Explained>
  );
}

function QueueCounts({ queue: { waiting, deadLetters } }: { queue: NonNullable<Service["queue"]> }) {
  const t = useStrings();
  const { language } = useTranslation().i18n;
  return (
    <>
      <Fact label={t("backlog")}>
        <Explained why={t("backlogWhy")}>
          <Badge>{waiting.toLocaleString(language)}</Badge>
        </Explained>
      </Fact>
      <Fact label={t("deadLetters")}>
        <Explained why={t("deadLettersWhy")}>
          <Badge color={deadLetters > 0 ? "red" : "gray"}>{deadLetters.toLocaleString(language)}</Badge>
        </Explained>
      </Fact>
    </>
  );
}

function SubgraphState({ subgraph }: Pick<Service, "subgraph">) {
  const t = useStrings();
  if (!subgraph) return t("subgraph.none");
  const { state, problem } = subgraph;
  return (
    <>
      <Explained why={t(`subgraph.why.${state}`)}>
        <Badge color={subgraphColours[state]}>{t(`subgraph.states.${state}`)}</Badge>
      </Explained>
      {problem && (
        <Code block mt="xs" style={{ whiteSpace: "pre-wrap" }}>
          {problem}
        </Code>
      )}
    </>
  );
}

function FactTypes({ types }: { types: string[] }) {
  const t = useStrings();
  if (types.length === 0) return t("nothing");
  return (
    <Group gap={4}>
      {types.map((type) => (
        <Code key={type}>{type}</Code>
      ))}
    </Group>
  );
}

function Explained({ why, children }: { why: string; children: ReactNode }) {
  return (
    <>
      {children}{" "}
      <Text size="xs" c="dimmed" mt={2}>
        {why}
      </Text>
    </>
  );
}
