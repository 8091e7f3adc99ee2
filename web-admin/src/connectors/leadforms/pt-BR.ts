import type { leadForms as english } from "./en.ts";

export const leadForms: typeof english = {
  automatic: "Decidir pelo texto",
  noQuestions: "As perguntas aparecem aqui depois que a conta é verificada, ou quando chega um teste.",
  installCheck: "Verificação da instalação",
  installCheckWhy:
    "Envie um lead de teste pela plataforma: ele aparece aqui e não cria nenhuma pessoa. Para mudar o destino de uma pergunta, escolha Editar no menu do conector.",
  lastTest: "Último teste",
  lastLead: "Último lead",
  questions: "Perguntas",
  question: "Pergunta",
  outcome: "A última resposta foi para",
  ignored: "Ignorada",
  refusals: {
    uncatalogued_key: "Não guardada: mapeie a pergunta ou inclua-a no catálogo",
    personal_data: "Não guardada: pode ser dado pessoal. Mapeie para guardar",
    secret_field: "Não guardada: parece um segredo",
    unclear_consent: "Não guardada: a resposta não foi sim nem não",
  },
  unfetched_one: "{{count}} lead aguarda para ser buscado",
  unfetched_other: "{{count, number}} leads aguardam para ser buscados",
  withoutContact: "Um lead veio sem e-mail nem telefone, pela última vez em {{when}}. Confira o destino das perguntas.",
  otherAccount:
    "Um lead de outra Página ficou de fora, pela última vez em {{when}}. Cada Página precisa de um conector próprio.",
  noConsent:
    "Nenhuma resposta foi lida como consentimento para anúncios, então as plataformas não recebem nada sobre estes leads.",
  backfill: "Buscar leads antigos",
  backfillWhy:
    "Os leads que o Cortex já tem não se repetem. Os outros chegam ao seu CRM como numa importação, depois dos novos.",
  days: "Dias para trás",
  daysWhy: "A plataforma guarda um lead por {{days}} dias.",
  fetch: "Buscar",
  running: "Buscando os leads desde {{since}}…",
  finished: "Os leads desde {{since}} foram buscados",
  counts: "Encontrados: {{found, number}}. Novos: {{added, number}}.",
  retrying: "{{why}}. O Cortex continua tentando.",
};
