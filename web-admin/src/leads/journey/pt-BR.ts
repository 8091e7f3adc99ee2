import type { en } from "./en.ts";

export const ptBR: typeof en = {
  consentChanged: "Respondeu ao aviso de cookies",
  unfold: "Mais {{count}} como este",
  refold: "Ocultar",
  form: "Formulário “{{name}}”",
  channel: "Por {{name}}",
  place: "Parte da página: {{name}}",
  link: "Leva a {{address}}",
  watched: "Até {{percent}}%",
  fields: { filled: "Preenchidos", empty: "Vazios", invalid: "Inválidos" },
  errors: {
    validation: "A página encontrou um campo vazio ou errado",
    rejected: "O servidor recusou o envio",
    timeout: "O servidor demorou demais para responder",
    network: "A conexão falhou",
  },
  stage: {
    previous: "Veio de {{stage}}",
    previousUnmapped: "Veio de uma etapa que não está no mapa do CRM",
    unmapped: "Esta etapa não está no mapa do CRM, por isso tem o nome que o CRM lhe dá",
    card: "Cartão {{card}} em {{system}}",
  },
  order: "Pedido {{id}}",
  sources: {
    crm: "Informado pelo CRM",
    operator: "Registrado por um operador ou programa",
    spreadsheet: "De uma planilha",
    service: "Informado por um serviço externo",
  },
  yes: "sim",
  no: "não",
};
