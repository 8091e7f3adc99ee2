import { Group, Paper, Stack } from "@mantine/core";
import { IconFilter, IconInbox } from "@tabler/icons-react";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { type Answer, nextCursor } from "../../graph/paging.ts";
import { PageHeader } from "../../ui/PageHeader.tsx";
import { Pager } from "../../ui/Pager.tsx";
import { type Column, RecordTable } from "../../ui/RecordTable.tsx";
import { Failed, Incomplete, Loading, Notice } from "../../ui/states.tsx";
import tabs from "../../ui/tabs.module.css";
import type { Filters } from "../filterKeys.ts";
import type { NamedPerson } from "../naming.ts";
import { MaskHint } from "../PersonName.tsx";
import type { Tab } from "./chips/conditions.ts";
import { FilterBar } from "./chips/FilterBar.tsx";
import { isFiltered } from "./filter.ts";
import classes from "./ListPage.module.css";
import { SearchButton } from "./SearchButton.tsx";

interface Props<Row> extends Answer<Row> {
  tab: Tab;
  columns: Column<Row>[];
  personOf: (row: Row) => NamedPerson | null;
  empty: { title: string; why: string };
  after: string | undefined;
  filters: Filters;
  fieldKeys: string[];
  fetching: boolean;
  refresh: () => void;
  newData: ReactNode;
  /** Each of these goes in its own place: by the title, by the filters, and above, over and below the rows. */
  actions?: ReactNode;
  tools?: ReactNode;
  notice?: ReactNode;
  aside?: ReactNode;
  hint?: ReactNode;
}

/** What the two tabs of Leads have in common. */
export function ListPage<Row extends { id: string }>(props: Props<Row>) {
  const { t } = useTranslation();
  const { tab, page, error, after, filters, fieldKeys, personOf, fetching } = props;
  const activeOptions = { exact: true, includeSearch: false };

  return (
    <Stack>
      <PageHeader
        tabTitle={t(`leads.${tab}`)}
        title={t("leads.title")}
        subtitle={t("leads.subtitle")}
        actions={
          <>
            <SearchButton />
            {props.actions}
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
      <Group justify="space-between" align="flex-start" gap="xs">
        <FilterBar {...{ tab, filters, fieldKeys }} />
        {props.tools}
      </Group>
      {props.notice}
      {page && error && <Incomplete />}
      {page && <MaskHint people={page.nodes.map(personOf)} />}
      <div className={classes.layers}>
        <Paper className={classes.sheet} data-tab={tab} aria-busy={fetching}>
          <Rows {...props} />
        </Paper>
        {props.aside}
      </div>
      {page && (
        <Group justify="space-between" align="flex-start">
          <div>{page.nodes.length > 0 && props.hint}</div>
          <Pager after={after} next={nextCursor(page)} busy={fetching} />
        </Group>
      )}
      {props.newData}
    </Stack>
  );
}

function Rows<Row extends { id: string }>({ tab, columns, empty, page, error, after, filters, refresh }: Props<Row>) {
  const { t } = useTranslation();
  if (!page) return error ? <Failed error={error} retry={refresh} /> : <Loading />;
  if (page.nodes.length > 0) return <RecordTable label={t(`leads.${tab}`)} columns={columns} rows={page.nodes} />;
  if (after) return <Notice icon={IconInbox} title={t("leads.noMore")} />;
  if (isFiltered(filters)) return <Notice icon={IconFilter} title={t("leads.noMatch")} />;
  return <Notice icon={IconInbox} {...empty} />;
}
