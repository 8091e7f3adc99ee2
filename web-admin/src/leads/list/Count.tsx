import { Alert } from "@mantine/core";
import { IconInfoCircle } from "@tabler/icons-react";
import { useQuery } from "urql";

import { graphql } from "../../graph/graphql.ts";
import type { Figure } from "../filterKeys.ts";
import type { Filter } from "./filter.ts";
import { CountQuery } from "./queries.ts";
import { useStrings } from "./strings.ts";

/** How many people pass a filter. */
export function Count({ filter }: { filter: Filter }) {
  const t = useStrings();
  const [{ data, error, fetching }] = useQuery({ query: CountQuery, variables: { filter } });
  // While it is fetching, the data is still that of the filter before.
  const list = fetching ? undefined : data?.applicants;
  return (
    <span aria-live="polite">
      {list && t(list.totalCountIsExact ? "count" : "countAbove", { count: list.totalCount })}
      {!fetching && error && t("countFailed")}
      {fetching && "…"}
    </span>
  );
}

/** Says why a filter on credit, or on where people stand, lacks some of them for now. */
export function Recounting() {
  const t = useStrings();
  return (
    <Alert role="status" icon={<IconInfoCircle aria-hidden />} py="xs">
      {t("recounting")}
    </Alert>
  );
}

const ReportedQuery = graphql(`
  query ReportedPeople($credit: CreditFilter!) {
    reportedPeople(credit: $credit) {
      counted
      removed
    }
  }
`);

/** Says why a list has fewer people than the report's figure from which it was opened. */
export function ShorterThanReport({ figure }: { figure: Figure }) {
  const t = useStrings();
  const [{ data, fetching }] = useQuery({ query: ReportedQuery, variables: { credit: figure } });
  if (fetching || !data?.reportedPeople.removed) return null;
  const { counted, removed } = data.reportedPeople;
  return (
    <Alert role="status" icon={<IconInfoCircle aria-hidden />} py="xs">
      {t("figure.shorter", { counted, count: removed })}
    </Alert>
  );
}
