import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { shellRoute } from "../shell/routes.ts";
import { texts } from "../shell/search.ts";

const pages = () => import("./pages.ts");

const reportSearch = texts(
  ...(["period", "from", "to", "compare", "property", "field", "value", "touch", "basis"] as const),
  ...(["channel", "source", "campaign", "ad", "keyword"] as const),
  ...(["by", "view", "sort", "order", "chart"] as const),
);

const areaRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "reports",
  validateSearch: reportSearch,
  component: lazyRouteComponent(pages, "ReportsArea"),
});

const getParentRoute = () => areaRoute;

const funnelRoute = createRoute({ getParentRoute, path: "/", component: lazyRouteComponent(pages, "FunnelPage") });

const formsRoute = createRoute({
  getParentRoute,
  path: "forms",
  component: lazyRouteComponent(() => import("./forms/FormsPage.tsx"), "FormsPage"),
});

const spendRoute = createRoute({
  getParentRoute,
  path: "spend",
  component: lazyRouteComponent(() => import("./spend/SpendPage.tsx"), "SpendPage"),
});

const aliasesRoute = createRoute({
  getParentRoute,
  path: "aliases",
  component: lazyRouteComponent(() => import("./aliases/AliasesPage.tsx"), "AliasesPage"),
});

export const reportsRoutes = areaRoute.addChildren([funnelRoute, formsRoute, spendRoute, aliasesRoute]);
