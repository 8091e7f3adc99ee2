import { createRoute, lazyRouteComponent, retainSearchParams } from "@tanstack/react-router";

import { shellRoute } from "../shell/routes.ts";
import { texts } from "../shell/search.ts";

const pages = () => import("./pages.ts");

const areaRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "connectors",
  component: lazyRouteComponent(pages, "ConnectorsArea"),
});

const getParentRoute = () => areaRoute;

const listRoute = createRoute({ getParentRoute, path: "/", component: lazyRouteComponent(pages, "ConnectorsPage") });

const connectorRoute = createRoute({
  getParentRoute,
  path: "$connectorId",
  component: lazyRouteComponent(pages, "ConnectorPage"),
});

const deliverySearch = texts("connector", "status", "after");

const deliveriesRoute = createRoute({
  getParentRoute,
  path: "deliveries",
  validateSearch: deliverySearch,
  search: { middlewares: [retainSearchParams(["connector", "status"])] },
  component: lazyRouteComponent(pages, "DeliveriesPage"),
});

const senderRoute = createRoute({
  getParentRoute,
  path: "deliveries/submissions/$submissionId",
  component: lazyRouteComponent(pages, "SenderPage"),
});

// Cards in CRMs link to this path, so it must never change.
export const referenceRoute = createRoute({
  getParentRoute: () => shellRoute,
  path: "connectors/references/$reference",
  component: lazyRouteComponent(pages, "ReferencePage"),
});

const mapRoute = createRoute({ getParentRoute, path: "map", component: lazyRouteComponent(pages, "MapPage") });

const importsRoute = createRoute({
  getParentRoute,
  path: "imports",
  validateSearch: texts("after"),
  component: lazyRouteComponent(pages, "ImportsPage"),
});

const enrolmentsRoute = createRoute({
  getParentRoute,
  path: "enrolments",
  validateSearch: texts("after"),
  component: lazyRouteComponent(pages, "EnrolmentFilesPage"),
});

export const connectorsRoutes = areaRoute.addChildren([
  listRoute,
  connectorRoute,
  deliveriesRoute,
  senderRoute,
  mapRoute,
  importsRoute,
  enrolmentsRoute,
]);
