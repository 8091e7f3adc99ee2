import { Outlet } from "@tanstack/react-router";

import { guarded } from "../session/guarded.tsx";

export const LeadsArea = guarded(Outlet, "leads.list.read");
