import { cloneElement, lazy, Suspense, useState } from "react";

import type { MenuButtonProps } from "./menuProps.ts";

const menus = () => import("./menus.tsx");
export const ChoiceDropdown = lazy(async () => ({ default: (await menus()).ChoiceDropdown }));
export const AccountDropdown = lazy(async () => ({ default: (await menus()).AccountDropdown }));

/** A button whose menu is fetched when it is first wanted, which keeps the menus' code out of the first load. */
export function MenuButton({ button, children }: MenuButtonProps) {
  const [wanted, setWanted] = useState(false);
  const closed = cloneElement(button, {
    "aria-haspopup": "menu",
    onPointerEnter: () => void menus(),
    onClick: () => {
      setWanted(true);
    },
  });
  return wanted ? <Suspense fallback={closed}>{children}</Suspense> : closed;
}
