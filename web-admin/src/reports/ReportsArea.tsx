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
  const onForms = useMatches().at(-1)?.fullPath === "/reports/forms";

  const tab = { search, activeOptions: { exact: true, includeSearch: false } };
  return (
    <Stack>
      <PageHeader tabTitle={t(onForms ? "forms.title" : "title")} title={t("title")} subtitle={t("subtitle")} />
      <nav className={tabs.tabs} aria-label={t("tabs")}>
        <Link to="/reports" {...tab}>
          {t("funnel.title")}
        </Link>
        <Link to="/reports/forms" {...tab}>
          {t("forms.title")}
        </Link>
      </nav>
      <div className={classes.filters}>
        <ScopeFilters />
        {!onForms && <FunnelFilters />}
      </div>
      {isValid(period) ? (
        <Outlet />
      ) : (
        <Notice icon={IconCalendarX} title={t("filters.badPeriod")} why={t("filters.badPeriodWhy")} />
      )}
    </Stack>
  );
}
