import { Outlet } from "@tanstack/react-router";

import { guarded } from "../session/guarded.tsx";

export const PropertiesArea = guarded(Outlet, "capture.properties.read", "capture.properties.manage");
