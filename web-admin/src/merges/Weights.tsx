import { Button, Group, NativeSelect, Paper, SimpleGrid, Stack, Text, Textarea, TextInput, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type SubmitEvent, useState } from "react";
import { useClient, useQuery } from "urql";

import { graphql, type ResultOf } from "../graph/graphql.ts";
import { useCan } from "../session/viewer.ts";
import { Failed, Loading } from "../ui/states.tsx";
import { CommandFields } from "./command/command.ts";
import { CommandDialog } from "./command/CommandDialog.tsx";
import { Ruling } from "./evidence.tsx";
import { RulingFields } from "./queries.ts";
import { useStrings } from "./strings.ts";

const WeightsQuery = graphql(
  `
    query MatchingWeights($version: Int) {
      matchingWeights(version: $version) {
        version
        weights {
          name
          value
        }
        placeholders
        ruling {
          ...RulingFields
        }
      }
    }
  `,
  [RulingFields],
);

const ChangeMutation = graphql(
  `
    mutation ChangeMatchingWeights(
      $version: Int!
      $weights: [WeightInput!]
      $placeholders: [String!]
      $reason: String!
      $key: String!
    ) {
      command: changeMatchingWeights(
        version: $version
        weights: $weights
        placeholders: $placeholders
        reason: $reason
        idempotencyKey: $key
      ) {
        ...CommandFields
      }
    }
  `,
  [CommandFields],
);

const groups = [
  ["limits", ["threshold", "suspicion"]],
  [
    "documents",
    ["document_verified", "document_declared", "document_disputed", "document_other_country", "name_and_birth_date"],
  ],
  [
    "declared",
    ["browser_and_contact", "email", "email_weak", "phone_declared", "phone_declared_weak", "phone_ninth_digit"],
  ],
  [
    "verified",
    ["contact_verified_twice", "phone_verified_once", "phone_verified_once_weak", "decay_after_days", "decay_days"],
  ],
] as const;

type Version = NonNullable<ResultOf<typeof WeightsQuery>["matchingWeights"]>;

export function Weights() {
  const t = useStrings();
  const [earlier, setEarlier] = useState<number>();
  const [latest, refresh] = useQuery({ query: WeightsQuery, variables: {} });
  const [chosen, retry] = useQuery({ query: WeightsQuery, variables: { version: earlier }, pause: !earlier });
  const count = latest.data?.matchingWeights?.version ?? 0;
  const { data, error } = earlier ? chosen : latest;
  const shown = data?.matchingWeights;
  if (!shown) return <Paper>{error ? <Failed error={error} retry={earlier ? retry : refresh} /> : <Loading />}</Paper>;

  return (
    <Stack>
      {count > 1 && (
        <NativeSelect
          aria-label={t("weights.history")}
          w="10rem"
          value={earlier ?? count}
          data={Array.from({ length: count }, (_, age) => ({
            value: String(count - age),
            label: t("weights.version", { version: count - age }),
          }))}
          onChange={({ target }) => {
            setEarlier(Number(target.value) < count ? Number(target.value) : undefined);
          }}
        />
      )}
      <WeightsForm key={shown.version} current={shown} past={shown.version < count} refresh={refresh} />
    </Stack>
  );
}

function WeightsForm({ current, past, refresh }: { current: Version; past: boolean; refresh: () => void }) {
  const t = useStrings();
  const client = useClient();
  const readOnly = !useCan("leads.matching.manage") || past;
  const masked = !useCan("leads.contacts.reveal");
  const [opened, { open, close }] = useDisclosure();
  const [typed, setTyped] = useState(
    Object.fromEntries(current.weights.map(({ name, value }) => [name, String(value)])),
  );
  const [lines, setLines] = useState(current.placeholders.join("\n"));

  const weights = current.weights
    .filter(({ name, value }) => Number(typed[name]) !== value)
    .map(({ name }) => ({ name, value: Number(typed[name]) }));
  const placeholders = lines === current.placeholders.join("\n") ? undefined : lines.split("\n");

  function submit(event: SubmitEvent) {
    event.preventDefault();
    open();
  }

  return (
    <>
      <form onSubmit={submit}>
        <Stack>
          <Group justify="space-between" align="flex-start">
            <Stack gap={2} flex="1 1 20rem">
              <Title order={2}>{t("weights.version", { version: current.version })}</Title>
              {current.ruling && <Ruling ruling={current.ruling} />}
              <Text size="sm" c="dimmed">
                {t("weights.why")}
              </Text>
            </Stack>
            {!readOnly && (
              <Button type="submit" disabled={weights.length === 0 && !placeholders}>
                {t("weights.save")}
              </Button>
            )}
          </Group>
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            {groups.map(([group, names]) => (
              <Paper key={group} p="md">
                <Stack gap="xs">
                  <Title order={3}>{t(`weights.groups.${group}`)}</Title>
                  {names.map((name) => (
                    <Group key={name} component="label" justify="space-between" wrap="nowrap">
                      {t(`weights.names.${name}`)}
                      <TextInput
                        type="number"
                        size="xs"
                        flex="0 0 5.5rem"
                        required
                        readOnly={readOnly}
                        min={0}
                        max={name.endsWith("_days") ? undefined : 1}
                        step="any"
                        value={typed[name]}
                        onChange={({ target }) => {
                          setTyped({ ...typed, [name]: target.value });
                        }}
                      />
                    </Group>
                  ))}
                  {group === "limits" && (
                    <Textarea
                      label={t("weights.placeholders")}
                      description={t("weights.placeholdersWhy")}
                      rows={3}
                      readOnly={readOnly || masked}
                      value={lines}
                      onChange={({ target }) => {
                        setLines(target.value);
                      }}
                    />
                  )}
                </Stack>
              </Paper>
            ))}
          </SimpleGrid>
        </Stack>
      </form>
      {opened && (
        <CommandDialog
          title={t("weights.save")}
          why={t("weights.why")}
          confirm={t("weights.confirm")}
          done={t("weights.done")}
          send={(reason, key) =>
            client.mutation(ChangeMutation, { version: current.version, weights, placeholders, reason, key })
          }
          {...{ close, refresh }}
        />
      )}
    </>
  );
}
