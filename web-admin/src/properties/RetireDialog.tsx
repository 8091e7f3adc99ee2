import { Alert, Code, Group, Radio, ScrollArea, Text, Title } from "@mantine/core";
import { useState } from "react";
import { useQuery } from "urql";

import { FormDialog } from "../editing/dialogs.tsx";
import { useDates } from "../session/viewer.ts";
import { DateTime } from "../ui/DateTime.tsx";
import { Failed, Loading } from "../ui/states.tsx";
import classes from "./properties.module.css";
import { type Key, KeyUseQuery, RetireKey } from "./queries.ts";
import { abbreviate } from "./rotation.ts";
import { useStrings } from "./strings.ts";

const days = { now: 0, day: 1, week: 7, month: 30 };
type Delay = keyof typeof days;

function instantAfter(delay: Delay): string {
  return new Date(Date.now() + days[delay] * 24 * 60 * 60 * 1000).toISOString();
}

/** Reads the key's use afresh, and retires nothing until that is on the screen. */
export function RetireDialog({ propertyId, retiring }: { propertyId: string; retiring: Key }) {
  const t = useStrings();
  const { dateTime } = useDates();
  const [delay, setDelay] = useState<Delay>("week");
  const [uses, retry] = useQuery({ query: KeyUseQuery, variables: { id: propertyId } });
  // With an error, a null last use may not mean "never".
  const use = uses.error ? undefined : uses.data?.property?.keys.find(({ id }) => id === retiring.id);

  return (
    <FormDialog
      title={t("keys.retireTitle")}
      size="lg"
      action={t("keys.confirm")}
      danger
      disabled={!use}
      send={(client) =>
        client.mutation(RetireKey, { id: retiring.id, version: retiring.version, validUntil: instantAfter(delay) })
      }
    >
      <Code w="fit-content">{abbreviate(retiring)}</Code>
      {!use && (uses.error ? <Failed error={uses.error} retry={retry} /> : <Loading />)}
      {use && (
        <Alert role="note" color={use.lastUsedAt ? "orange" : "teal"}>
          {use.lastUsedAt ? t("keys.lastUsed", { when: dateTime(use.lastUsedAt) }) : t("keys.unused")}
        </Alert>
      )}
      {!!use?.pages.length && (
        <div>
          <Title order={3} mb="xs">
            {t("keys.pages")}
          </Title>
          <ScrollArea.Autosize mah={220} viewportProps={{ tabIndex: 0 }}>
            <ul className={classes.list}>
              {use.pages.map(({ url, lastUsedAt }) => (
                <Group component="li" key={url} gap="xs">
                  <Text size="sm" flex="1 1 12rem">
                    {url}
                  </Text>
                  <Text size="xs" c="dimmed">
                    <DateTime at={lastUsedAt} />
                  </Text>
                </Group>
              ))}
            </ul>
          </ScrollArea.Autosize>
        </div>
      )}
      <Radio.Group label={t("keys.when")} value={delay} onChange={setDelay}>
        <Group mt="xs">
          {(Object.keys(days) as Delay[]).map((value) => (
            <Radio key={value} value={value} label={t(`keys.delays.${value}`)} />
          ))}
        </Group>
      </Radio.Group>
    </FormDialog>
  );
}
