import { List, SimpleGrid } from "@mantine/core";
import { useQuery } from "urql";

import { Revisions } from "../../history/Revisions.tsx";
import { Card } from "../../ui/Card.tsx";
import { Failed, Loading } from "../../ui/states.tsx";
import { useStrings } from "../strings.ts";
import { Period } from "./Period.tsx";
import { RetentionQuery } from "./queries.ts";

export function RetentionPage() {
  const t = useStrings();
  const [{ data, error }, reload] = useQuery({ query: RetentionQuery });
  if (!data) return error ? <Failed error={error} retry={reload} /> : <Loading />;
  const { days, version, history } = data.retention;

  return (
    <>
      <SimpleGrid cols={{ base: 1, lg: 2 }}>
        <Period key={version} saved={days} version={version} reload={reload} />
        <Card title={t("retention.fixed")} why={t("retention.fixedWhy")}>
          <List size="sm" spacing="xs">
            {(["base", "consented", "anonymous"] as const).map((rule) => (
              <List.Item key={rule}>{t(`retention.rules.${rule}`)}</List.Item>
            ))}
          </List>
        </Card>
      </SimpleGrid>
      {history.length > 0 && (
        <Card title={t("retention.history")}>
          <Revisions revisions={history} />
        </Card>
      )}
    </>
  );
}
