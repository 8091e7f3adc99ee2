import { createRoute, lazyRouteComponent } from "@tanstack/react-router";

import { shellRoute } from "../shell/routes.ts";

export const servicesRoutes = [
  createRoute({
    getParentRoute: () => shellRoute,
    path: "services",
    component: lazyRouteComponent(() => import("./ServicesPage.tsx"), "ServicesPage"),
  }),
] as const;
