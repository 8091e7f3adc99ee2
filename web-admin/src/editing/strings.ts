import "../history/strings.ts";

import { useTranslation } from "react-i18next";

import { addStrings } from "../i18n/setup.ts";
import { en } from "./en.ts";
import { ptBR } from "./pt-BR.ts";

declare module "../i18n/setup.ts" {
  interface Namespaces {
    editing: typeof en;
  }
}

addStrings("editing", en, ptBR);

/** The words of forms and menus. Other areas reach them as `editing:save`. */
export function useStrings() {
  return useTranslation(["editing", "history"]).t;
}
