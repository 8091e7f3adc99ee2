import { Paper } from "@mantine/core";
import { IconReceipt } from "@tabler/icons-react";
import { Link, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { graphql } from "../../graph/graphql.ts";
import { nextCursor, PageInfoFields } from "../../graph/paging.ts";
import { useLiveQuery } from "../../graph/watching.ts";
import list from "../../leads/list/ListPage.module.css";
import { shortId } from "../../leads/naming.ts";
import { DateTime } from "../../ui/DateTime.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { type Column, RecordTable } from "../../ui/RecordTable.tsx";
import { Failed, Loading, Notice } from "../../ui/states.tsx";
import { useStrings } from "../strings.ts";
import { type Receipt, ReceiptFields, StatusBadge } from "./receipt.tsx";

const ReceiptsQuery = graphql(
  `
    query Receipts($after: String) {
      erasures(first: 25, after: $after) {
        nodes {
          ...ReceiptFields
        }
        pageInfo {
          ...PageInfoFields
        }
      }
    }
  `,
  [ReceiptFields, PageInfoFields],
);

export function ReceiptsPage() {
  const t = useStrings();
  const { language } = useTranslation().i18n;
  const { after } = useSearch({ from: "/shell/privacy/receipts" });
  const [{ data, error, fetching }, retry] = useLiveQuery({ query: ReceiptsQuery, variables: { after } });
  const page = data?.erasures;

  const columns: Column<Receipt>[] = [
    {
      title: t("receipt.requestedAt"),
      width: 21,
      cell: ({ id, requestedAt }) => (
        <Link to="/privacy/receipts/$erasureId" params={{ erasureId: id }}>
          <DateTime at={requestedAt} />
        </Link>
      ),
    },
    { title: t("receipt.cause"), width: 22, cell: ({ cause }) => t(`receipt.causes.${cause}`) },
    { title: t("person"), width: 11, cell: ({ personId }) => personId && shortId(personId) },
    { title: t("operator"), width: 19, cell: ({ actorName }) => actorName },
    {
      title: t("receipt.rows"),
      width: 12,
      cell: ({ lines }) => lines.reduce((sum, { rows }) => sum + rows, 0).toLocaleString(language),
    },
    { title: t("receipt.status"), width: 15, cell: (receipt) => <StatusBadge receipt={receipt} /> },
  ];

  return (
    <>
      <Paper className={list.sheet} aria-busy={fetching}>
        {!page && (error ? <Failed error={error} retry={retry} /> : <Loading />)}
        {page?.nodes.length === 0 && <Notice icon={IconReceipt} title={t("receipt.none")} why={t("receipt.noneWhy")} />}
        {!!page?.nodes.length && <RecordTable label={t("tabs.receipts")} columns={columns} rows={page.nodes} />}
      </Paper>
      {page && <Pager after={after} next={nextCursor(page)} busy={fetching} />}
    </>
  );
}
