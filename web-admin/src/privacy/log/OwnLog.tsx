import { Text } from "@mantine/core";
import { useClient, useQuery } from "urql";

import { useGrowingList } from "../../graph/paging.ts";
import { Card } from "../../ui/Card.tsx";
import { LoadMore } from "../../ui/LoadMore.tsx";
import { Failed, Loading } from "../../ui/states.tsx";
import { useStrings } from "../strings.ts";
import { Accesses, LogQuery } from "./accesses.tsx";

export function OwnLog({ personId: person }: { personId: string }) {
  const t = useStrings();
  const client = useClient();
  const [{ data, error }, retry] = useQuery({ query: LogQuery, variables: { person, first: 10 } });
  const list = useGrowingList({ page: data?.accessLog, error }, async (after) => {
    const older = await client.query(LogQuery, { person, first: 50, after });
    return { page: older.data?.accessLog, error: older.error };
  });

  return (
    <Card title={t("log.own")}>
      {!data && (error ? <Failed error={error} retry={retry} /> : <Loading />)}
      {data && (list.nodes.length > 0 ? <Accesses rows={list.nodes} /> : <Text size="sm">{t("log.none")}</Text>)}
      <LoadMore list={list} label={t("log.older")} />
    </Card>
  );
}
