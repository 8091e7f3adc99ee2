import type { en } from "./en.ts";

export const ptBR: typeof en = {
  title: "Explorador GraphQL",
  subtitle: "Usa dados reais, com as suas permissões. Leituras de dados pessoais são registradas, e nada aqui é salvo.",
  query: "Consulta",
  variables: "Variáveis",
  result: "Resultado",
  run: "Executar",
  runNamed: "Executar {{name}}",
  shortcuts: {
    run: "Ctrl+Enter executa a consulta. A resposta aparece aqui.",
    complete: "Ctrl+Espaço sugere campos, e F8 vai ao próximo erro.",
  },
  timing: "HTTP {{status}} · {{milliseconds, number}} ms",
  failures: {
    variables: 'As variáveis devem ser um objeto JSON, como {"first": 5}.',
    network: "O servidor não respondeu. Se era uma mutation, confira se ela teve efeito antes de executá-la de novo.",
  },
  examples: {
    title: "Exemplos",
    viewer: "Quem sou eu?",
    leads: "Últimos navegadores e seus eventos",
    properties: "Propriedades e suas recusas",
    discovery: "A fila de descoberta",
  },
  schema: {
    title: "Esquema",
    search: "Buscar no esquema",
    reload: "Recarregar o esquema",
    deprecated: "Obsoleto: {{reason}}",
    back: "Voltar",
    nothing: "Nada no esquema corresponde à busca.",
    more: "Mostrando os primeiros {{shown}}. Digite mais para refinar a busca.",
  },
  editorPhrases: {
    Completions: "Sugestões",
    Diagnostics: "Erros",
    "No diagnostics": "Nenhum erro",
    close: "Fechar",
    "Selection deleted": "Seleção apagada",
  },
};
