import type { ComponentProps, ReactElement, ReactNode } from "react";

export interface MenuButtonProps {
  button: ReactElement<ComponentProps<"button">>;
  /** The dropdown around the same button. */
  children: ReactNode;
}
