import type { ComponentType } from "react";

import { Forbidden } from "../ui/states.tsx";
import { type Permission, useViewer } from "./viewer.ts";

/** Shows a page to those who have any of the permissions. */
export function guarded(Page: ComponentType, ...anyOf: [Permission, ...Permission[]]) {
  return function Guarded() {
    const { permissions } = useViewer();
    return anyOf.some((code) => permissions.includes(code)) ? <Page /> : <Forbidden permission={anyOf[0]} />;
  };
}
