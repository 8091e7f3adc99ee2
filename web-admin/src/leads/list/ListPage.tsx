import { Button, Paper, Stack } from "@mantine/core";
import { IconFilter, IconInbox, IconSearch } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Answer, nextCursor } from "../../graph/paging.ts";
import { useCan } from "../../session/viewer.ts";
import { PageHeader } from "../../ui/PageHeader.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { type Column, RecordTable } from "../../ui/RecordTable.tsx";
import { Failed, Incomplete, Loading, Notice, RefreshButton } from "../../ui/states.tsx";
import tabs from "../../ui/tabs.module.css";
import type { NamedPerson } from "../naming.ts";
import { MaskHint } from "../PersonName.tsx";
import type { Filters } from "../filterKeys.ts";
import classes from "./ListPage.module.css";

// The list is the first page that loads, so its tools load only when they are opened.
const FilterForm = lazy(() => import("./FilterForm.tsx"));
const SearchDialog = lazy(() => import("../search/SearchDialog.tsx"));

interface Props<Row> extends Answer<Row> {
  label: string;
  columns: Column<Row>[];
  personOf: (row: Row) => NamedPerson | null;
  empty: { title: string; why: string };
  after: string | undefined;
  filters: Filters;
  fetching: boolean;
  refresh: () => void;
  /** An action that only this tab has. */
  action?: ReactNode;
}

/** What the two tabs of Leads have in common. */
export function ListPage<Row extends { id: string }>(props: Props<Row>) {
  const { t } = useTranslation();
  const { label, page, error, after, filters, personOf, fetching, refresh } = props;
  const activeOptions = { exact: true, includeSearch: false };
  const canSearch = useCan("leads.contacts.reveal");
  const [searching, setSearching] = useState(false);
  const [filtering, setFiltering] = useState(false);
  const filtersShown = filtering || Object.values(filters).some(Boolean);

  return (
    <Stack>
      <PageHeader
        tabTitle={label}
        title={t("leads.title")}
        subtitle={t("leads.subtitle")}
        actions={
          <>
            {canSearch && (
              <Button
                variant="default"
                leftSection={<IconSearch size={16} aria-hidden />}
                onClick={() => {
                  setSearching(true);
                }}
              >
                {t("leads.search")}
              </Button>
            )}
            <Button
              variant="default"
              leftSection={<IconFilter size={16} aria-hidden />}
              aria-expanded={filtersShown}
              onClick={() => {
                setFiltering(!filtering);
              }}
            >
              {t("leads.filter")}
            </Button>
            {props.action}
            <RefreshButton refresh={refresh} fetching={fetching} />
          </>
        }
      />
      <nav className={tabs.tabs} aria-label={t("leads.views")}>
        <Link to="/leads" activeOptions={activeOptions}>
          {t("leads.people")}
        </Link>
        <Link to="/leads/browsers" activeOptions={activeOptions}>
          {t("leads.browsers")}
        </Link>
      </nav>
      <Suspense>{filtersShown && <FilterForm key={JSON.stringify(filters)} filters={filters} />}</Suspense>
      <Suspense>
        {searching && (
          <SearchDialog
            close={() => {
              setSearching(false);
            }}
          />
        )}
      </Suspense>
      {page && error && <Incomplete />}
      {page && <MaskHint people={page.nodes.map(personOf)} />}
      <Paper className={classes.sheet} aria-busy={fetching}>
        <Rows {...props} />
      </Paper>
      {page && <Pager after={after} next={nextCursor(page)} busy={fetching} />}
    </Stack>
  );
}

function Rows<Row extends { id: string }>({ label, columns, empty, page, error, after, filters, refresh }: Props<Row>) {
  const { t } = useTranslation();
  if (!page) return error ? <Failed error={error} retry={refresh} /> : <Loading />;
  if (page.nodes.length > 0) return <RecordTable label={label} columns={columns} rows={page.nodes} />;
  if (after) return <Notice icon={IconInbox} title={t("leads.noMore")} />;
  if (Object.values(filters).some(Boolean)) return <Notice icon={IconFilter} title={t("leads.noMatch")} />;
  return <Notice icon={IconInbox} {...empty} />;
}
