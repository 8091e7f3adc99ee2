import { Paper, Text } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { useClient, useQuery } from "urql";

import { MaskHint } from "../../leads/PersonName.tsx";
import { NewData } from "../../ui/NewData.tsx";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { useWorklist } from "../queue/worklist.ts";
import { WorklistLayout } from "../queue/WorklistLayout.tsx";
import { useStrings } from "../strings.ts";
import { HouseholdReview } from "./HouseholdReview.tsx";
import { Names } from "./Names.tsx";
import { HouseholdsProbe, HouseholdsQuery, membersOf, pageSize } from "./queries.ts";

/** The pairs that are probably relatives, a household at a time. */
export function Households({ onRefresh }: { onRefresh: () => void }) {
  const t = useStrings();
  const client = useClient();
  const [{ data, error, fetching: starting }, restart] = useQuery({ query: HouseholdsQuery });
  async function fetchPage(after: string | null) {
    const answer = await client.query(HouseholdsQuery, { after });
    return { page: answer.data?.households, error: answer.error };
  }
  const worklist = useWorklist({ first: { page: data?.households, error }, starting, restart, fetchPage, onRefresh });
  const { selected, fetching, refresh, move } = worklist;
  const { incomplete } = worklist.list;
  const shown = { households: { nodes: worklist.list.nodes.slice(0, pageSize) } };
  const newData = <NewData probe={HouseholdsProbe} variables={{}} {...{ shown, fetching, refresh }} />;

  if (!data) return <Paper>{error ? <Failed error={error} retry={restart} /> : <Loading />}</Paper>;
  if (!selected) {
    return (
      <Paper>
        <Notice icon={IconChecks} title={t("households.empty")} why={t("households.emptyWhy")} />
        {newData}
      </Paper>
    );
  }

  return (
    <>
      {newData}
      <MaskHint people={membersOf(selected)} />
      <WorklistLayout
        worklist={worklist}
        labels={{ list: t("households.list"), more: t("households.more"), move: t("households.move") }}
        summary={(household) => (
          <>
            <Text size="sm" fw={550} lineClamp={2}>
              <Names people={membersOf(household)} incomplete={incomplete} />
            </Text>
            <Text size="xs" c="dimmed" mt={2}>
              {t("households.pairs", { count: household.candidateCount })}
            </Text>
          </>
        )}
      >
        <HouseholdReview key={selected.id} household={selected} {...{ incomplete, fetching, refresh, move }} />
      </WorklistLayout>
    </>
  );
}
