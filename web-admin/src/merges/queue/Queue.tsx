import { Badge, Group, Paper, Text } from "@mantine/core";
import { IconChecks } from "@tabler/icons-react";
import { useClient, useQuery } from "urql";

import { MaskHint, PersonName } from "../../leads/PersonName.tsx";
import { useCan } from "../../session/viewer.ts";
import { NewData } from "../../ui/NewData.tsx";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { sides } from "../attributes.ts";
import { Signal } from "../evidence.tsx";
import { type Candidate, CandidatesProbe, CandidatesQuery, pageSize } from "../queries.ts";
import { useStrings } from "../strings.ts";
import { Review } from "./Review.tsx";
import { personOn } from "./sides.ts";
import { useWorklist } from "./worklist.ts";
import { WorklistLayout } from "./WorklistLayout.tsx";

/** Pairs to look at one by one: the pending ones that are probably one person, or those that have been settled. */
export function Queue({ status, onRefresh }: { status: "PENDING" | "MERGED" | "REJECTED"; onRefresh: () => void }) {
  const t = useStrings();
  const client = useClient();
  const settled = status !== "PENDING";
  const kind = settled ? null : ("SAME_PERSON" as const);
  const variables = { status, kind, settled, seesLeads: useCan("leads.list.read") };
  const [{ data, error, fetching: starting }, restart] = useQuery({ query: CandidatesQuery, variables });
  // With the very same variables, urql would also hand the answer to the query above, and the list would start again.
  async function fetchPage(after: string | null) {
    const answer = await client.query(CandidatesQuery, { ...variables, after });
    return { page: answer.data?.mergeCandidates, error: answer.error };
  }
  const first = { page: data?.mergeCandidates, error };
  const worklist = useWorklist({ first, starting, restart, fetchPage, onRefresh });
  const { selected, fetching, refresh, move } = worklist;
  const { incomplete } = worklist.list;
  const shown = { mergeCandidates: { nodes: worklist.list.nodes.slice(0, pageSize) } };
  const newData = <NewData probe={CandidatesProbe} variables={{ status, kind }} {...{ shown, fetching, refresh }} />;

  if (!data) return <Paper>{error ? <Failed error={error} retry={restart} /> : <Loading />}</Paper>;
  if (!selected) {
    return (
      <Paper>
        <Notice icon={IconChecks} title={t(`queue.empty.${status}`)} why={t("queue.emptyWhy")} />
        {newData}
      </Paper>
    );
  }

  return (
    <>
      {newData}
      <MaskHint people={[selected.a, selected.b]} />
      <WorklistLayout
        worklist={worklist}
        labels={{ list: t("queue.pairs"), more: t("queue.more"), move: t("queue.move") }}
        summary={(candidate) => <Summary candidate={candidate} incomplete={incomplete} />}
      >
        <Review key={selected.id} candidate={selected} {...{ incomplete, fetching, refresh, move }} />
      </WorklistLayout>
    </>
  );
}

function Summary({ candidate, incomplete }: { candidate: Candidate; incomplete: boolean }) {
  const t = useStrings();
  return (
    <>
      {sides.map((side) => (
        <Text key={side} size="sm" fw={550} truncate>
          <PersonName person={personOn(candidate, side)} incomplete={incomplete} />
        </Text>
      ))}
      <Group gap="0 0.5rem" justify="space-between" mt={2}>
        <Text size="xs" c="dimmed">
          <Signal {...candidate} />
        </Text>
        {candidate.vetoes.length > 0 && (
          <Badge color="orange" size="sm">
            {t("queue.contradiction")}
          </Badge>
        )}
      </Group>
    </>
  );
}
