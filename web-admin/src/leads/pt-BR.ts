import type { en } from "./en.ts";

export const ptBR: typeof en = {
  crmStage: "Etapa no CRM",
  noStage: "Fora do CRM",
  lastConsent: "Consentimento no último formulário",
  summary: "Resumo",
  interest: "Interesse",
  noInterest: "Não informado",
  firstCampaign: "Primeira campanha",
  lastCampaign: "Última campanha",
  enrolment: "Matrícula",
  notEnrolled: "Ainda nenhuma",
  enrolmentCancelled: "Cancelada",
  enrolmentUnknown: "Indisponível",
  search: {
    title: "Encontrar uma pessoa",
    term: "E-mail, telefone, CPF ou nome",
    termWhy: "Um valor inteiro, ou palavras inteiras de um nome. Cada busca é registrada.",
    address: "O endereço da página da pessoa",
    submit: "Buscar",
    close: "Fechar",
    results: "Pessoas encontradas",
    nobody: "Ninguém corresponde à busca.",
    noAreaCode: "Se for um telefone, inclua o DDD, como em (41) 98877-9900.",
    capped: "Só as 50 primeiras aparecem. Acrescente um sobrenome ou busque por um contato.",
  },
};
