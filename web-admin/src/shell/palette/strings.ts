import { useTranslation } from "react-i18next";

import { addStrings } from "../../i18n/setup.ts";

export const en = {
  term: "A page, or a person's name, e-mail, phone or CPF",
  pageTerm: "A page",
  options: "Pages and people",
  findPeople: "Search people for “{{term}}”",
  logged: "Each search is logged.",
  noPage: "No page has that name.",
  keys: "↑ ↓ to move, Enter to choose, Esc to close",
  close: "Close",
  tabs: {
    forms: "Form health",
    browsers: "Browsers",
    deliveries: "Deliveries",
    map: "CRM map",
    imports: "Imports",
    enrolments: "Enrolments",
    receipts: "Receipts",
    log: "Access log",
    retention: "Retention",
  },
};

declare module "../../i18n/setup.ts" {
  interface Namespaces {
    palette: typeof en;
  }
}

addStrings("palette", en, {
  term: "Uma página, ou nome, e-mail, telefone ou CPF",
  pageTerm: "Uma página",
  options: "Páginas e pessoas",
  findPeople: "Buscar pessoas por “{{term}}”",
  logged: "Cada busca é registrada.",
  noPage: "Nenhuma página tem esse nome.",
  keys: "↑ ↓ para mover, Enter para escolher, Esc para fechar",
  close: "Fechar",
  tabs: {
    forms: "Saúde dos formulários",
    browsers: "Navegadores",
    deliveries: "Entregas",
    map: "Mapa do CRM",
    imports: "Importações",
    enrolments: "Matrículas",
    receipts: "Comprovantes",
    log: "Registro de acessos",
    retention: "Retenção",
  },
});

export function useStrings() {
  return useTranslation("palette").t;
}
