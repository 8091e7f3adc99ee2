import { Button, Paper, Stack } from "@mantine/core";
import { IconArrowLeft } from "@tabler/icons-react";
import { useQuery } from "urql";

import { useCan } from "../../session/viewer.ts";
import { Failed, Loading } from "../../ui/states.tsx";
import { Review } from "../queue/Review.tsx";
import { useStrings } from "../strings.ts";
import { PairQuery } from "./queries.ts";

interface Props {
  id: string;
  close: () => void;
  fetching: boolean;
  refresh: () => void;
  move: (by: number) => void;
}

/** One pair of a household, to compare and decide alone. */
export function OpenedPair({ id, close, fetching, refresh, move }: Props) {
  const t = useStrings();
  const variables = { id, seesLeads: useCan("leads.list.read") };
  const [{ data, error, fetching: loading }, reload] = useQuery({ query: PairQuery, variables });

  function refreshBoth() {
    reload();
    refresh();
  }

  return (
    <Stack gap="xs">
      <Button
        variant="subtle"
        mr="auto"
        autoFocus
        leftSection={<IconArrowLeft size={16} aria-hidden />}
        onClick={close}
      >
        {t("households.back")}
      </Button>
      {data?.mergeCandidate && (
        <Review
          candidate={data.mergeCandidate}
          incomplete={error !== undefined}
          fetching={fetching || loading}
          refresh={refreshBoth}
          move={move}
        />
      )}
      {data?.mergeCandidate === null && !error && <Paper p="lg">{t("rules.not_found")}</Paper>}
      {!data?.mergeCandidate && error && (
        <Paper>
          <Failed error={error} retry={reload} />
        </Paper>
      )}
      {!data && !error && (
        <Paper>
          <Loading />
        </Paper>
      )}
    </Stack>
  );
}
