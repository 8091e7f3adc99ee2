import { addStrings } from "../i18n/setup.ts";

const en = {
  areas: {
    leads: "Leads",
    merges: "Merges",
    reports: "Reports",
    capture: "Capture",
    properties: "Properties",
    catalogs: "Catalogues",
    connectors: "Connectors",
    commercial: "Commercial",
    prices: "Prices",
    approvals: "Approvals",
    prompts: "AI prompts",
    uploads: "Uploads",
    privacy: "Privacy",
    platform: "Platform",
    users: "Users",
    roles: "Roles",
    units: "Business units",
    service_accounts: "Service accounts",
    settings: "Settings",
    history: "History",
    explorer: "API explorer",
    services: "Outside services",
  },
  noAreas: "Your role opens no area yet",
  switchTo: "Switch to",
  switchFailed: "The institution was not switched. Try again.",
  changePassword: "Change password",
};

declare module "../i18n/setup.ts" {
  interface Namespaces {
    menu: typeof en;
  }
}

addStrings("menu", en, {
  areas: {
    leads: "Leads",
    merges: "Unificações",
    reports: "Relatórios",
    capture: "Captura",
    properties: "Propriedades",
    catalogs: "Catálogos",
    connectors: "Conectores",
    commercial: "Comercial",
    prices: "Preços",
    approvals: "Aprovações",
    prompts: "Prompts de IA",
    uploads: "Envio de arquivos",
    privacy: "Privacidade",
    platform: "Plataforma",
    users: "Usuários",
    roles: "Papéis",
    units: "Unidades",
    service_accounts: "Contas de serviço",
    settings: "Configurações",
    history: "Histórico",
    explorer: "Explorador da API",
    services: "Serviços externos",
  },
  noAreas: "Seu papel ainda não abre nenhuma área",
  switchTo: "Trocar para",
  switchFailed: "A instituição não foi trocada. Tente de novo.",
  changePassword: "Alterar senha",
});
