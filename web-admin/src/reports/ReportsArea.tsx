import { Stack } from "@mantine/core";
import { IconCalendarX } from "@tabler/icons-react";
import { Link, Outlet, useMatches } from "@tanstack/react-router";

import { guarded } from "../session/guarded.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Notice } from "../ui/states.tsx";
import tabs from "../ui/tabs.module.css";
import { FunnelFilters, ScopeFilters } from "./Filters.tsx";
import { isValid } from "./period.ts";
import { useQuestion } from "./question.ts";
import classes from "./reports.module.css";
import { useStrings } from "./strings.ts";

/** Frames the reports, which share a period and a property. */
export const ReportsArea = guarded(Reports, "reports.funnel.read");

function Reports() {
  const t = useStrings();
  const { search, period } = useQuestion();
  const pages = [
    { to: "/reports", title: t("funnel.title") },
    { to: "/reports/forms", title: t("forms.title") },
    { to: "/reports/spend", title: t("spendTab") },
    { to: "/reports/aliases", title: t("aliasesTab") },
  ] as const;
  const path = useMatches().at(-1)?.fullPath;
  // The funnel's own path ends with a slash, so it is none of these.
  const page = pages.find(({ to }) => to === path);

  const tab = { search, activeOptions: { exact: true, includeSearch: false } };
  return (
    <Stack>
      <PageHeader tabTitle={page?.title ?? t("title")} title={t("title")} subtitle={t("subtitle")} />
      <nav className={[tabs.tabs, tabs.wrapping].join(" ")} aria-label={t("tabs")}>
        {pages.map(({ to, title }) => (
          <Link key={to} to={to} {...tab}>
            {title}
          </Link>
        ))}
      </nav>
      {path !== "/reports/aliases" && (
        <div className={classes.filters}>
          <ScopeFilters withProperty={path !== "/reports/spend"} />
          {!page && <FunnelFilters />}
        </div>
      )}
      {isValid(period) ? (
        <Outlet />
      ) : (
        <Notice icon={IconCalendarX} title={t("filters.badPeriod")} why={t("filters.badPeriodWhy")} />
      )}
    </Stack>
  );
}
