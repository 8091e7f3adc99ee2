import type { en } from "./en.ts";

export const ptBR: typeof en = {
  title: "Serviços externos",
  subtitle: "Programas que trocam fatos com o Cortex ou ampliam o seu grafo. Atendem a todas as instituições daqui.",
  empty: "Ainda não há serviços externos",
  emptyWhy: "Quem administra esta instalação os adiciona, com este comando:",
  queue: {
    title: "Fatos",
    states: {
      connected: "Conectado",
      disconnected: "Não conectado",
      unknown: "Desconhecido",
    },
    consumers_one: "{{count, number}} conexão lê a fila dele.",
    consumers_other: "{{count, number}} conexões leem a fila dele.",
    noConsumers: "Nada está lendo a fila dele.",
    unreachable: "O broker não respondeu.",
  },
  backlog: "Na fila",
  backlogWhy: "Fatos que ele ainda não leu, de todas as instituições.",
  deadLetters: "Retidos",
  deadLettersWhy: "Fatos que ele recusou ou não leu a tempo.",
  subgraph: {
    title: "Subgrafo",
    none: "Não acrescenta nada ao grafo.",
    states: {
      UP: "No ar",
      DOWN: "Fora do ar",
      LEFT_OUT: "Fora do grafo",
    },
    why: {
      UP: "Os campos dele estão no grafo.",
      DOWN: "Não responde, então os campos dele falham. O resto do grafo funciona.",
      LEFT_OUT: "O esquema dele não é compatível com esta versão do Cortex, então os campos dele não estão no grafo.",
    },
  },
  subscriptions: "Assina",
  publications: "Publica",
  nothing: "Nada",
  personalData: "Dados pessoais",
  holdsPersonalData: "Guarda dados pessoais. Toda eliminação aguarda a resposta dele.",
  holdsNoPersonalData: "Não está registrado como detentor de dados pessoais. As eliminações não o aguardam.",
  updatedAt: "Última alteração",
};
