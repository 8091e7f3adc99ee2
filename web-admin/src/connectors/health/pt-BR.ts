import type { health as en } from "./en.ts";

export const health: typeof en = {
  states: {
    OFF: "Desligado",
    STOPPED: "Parado",
    FAILING: "Com falha",
    SKIPPING: "Nada enviado",
    WORKING: "Funcionando",
    IDLE: "Sem atividade",
  },
  meanings: {
    OFF: "O webhook recusa chamadas, e as entregas aguardam.",
    STOPPED: "As entregas aguardam, por até 90 dias. Corrija o endereço, ou retome quando ele voltar.",
    FAILING: "Foi o que aconteceu por último. O aviso some quando a próxima tentativa der certo.",
    SKIPPING: "Havia o que enviar, e nada foi enviado.",
    WORKING: "O último envio ou recebimento deu certo.",
    IDLE: "Está ligado, e não enviou nem recebeu nada nos últimos 7 dias.",
  },
  noConsent: "Confira se o banner do site ou a caixa de seleção do formulário informa o consentimento ao Cortex.",
  resume: "Retomar",
  resumeWhy: "As entregas que aguardavam são enviadas. Se o endereço responder 410 de novo, o conector para de novo.",
  sent: "O que foi enviado",
  nothingSent: "Não houve o que enviar nos últimos 7 dias.",
  totals: "Nos últimos 7 dias, sem os testes. Entregues: {{delivered, number}}. Não enviadas: {{skipped, number}}.",
  received: "O que foi recebido",
  receivedWhy: "Novos leads, pedidos e avisos. Repetições não contam.",
  lastDay: "Últimas 24 horas",
  lastWeek: "Últimos 7 dias",
  deliveredCount: "Entregues: {{value, number}}",
  skippedCount: "Não enviadas: {{value, number}}",
  receivedCount: "Recebidos: {{value, number}}",
  partial: "Só as 10.000 mais recentes de cada situação são contadas.",
};
