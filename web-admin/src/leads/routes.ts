import { createRoute, lazyRouteComponent, retainSearchParams } from "@tanstack/react-router";

import { shellRoute } from "../shell/routes.ts";
import { texts } from "../shell/search.ts";
import { filterKeys, type Filters, readFilters } from "./filterKeys.ts";

const areaRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "leads",
  component: lazyRouteComponent(() => import("./LeadsArea.tsx"), "LeadsArea"),
});

const getParentRoute = () => areaRoute;

function pageSearch(search: Record<string, unknown>): Filters & { after?: string } {
  return { ...readFilters(search), ...texts("after")(search) };
}

const peopleRoute = createRoute({
  getParentRoute,
  path: "/",
  validateSearch: pageSearch,
  search: { middlewares: [retainSearchParams([...filterKeys])] },
  component: lazyRouteComponent(() => import("./list/PeopleList.tsx"), "PeopleList"),
});

const browsersRoute = createRoute({
  getParentRoute,
  path: "browsers",
  validateSearch: pageSearch,
  search: { middlewares: [retainSearchParams([...filterKeys])] },
  component: lazyRouteComponent(() => import("./list/BrowserList.tsx"), "BrowserList"),
});

const personRoute = createRoute({
  getParentRoute,
  path: "people/$personId",
  component: lazyRouteComponent(() => import("./pages/PersonPage.tsx"), "PersonPage"),
});

const browserRoute = createRoute({
  getParentRoute,
  path: "browsers/$leadId",
  component: lazyRouteComponent(() => import("./pages/BrowserPage.tsx"), "BrowserPage"),
});

export const leadsRoutes = areaRoute.addChildren([peopleRoute, browsersRoute, personRoute, browserRoute]);
