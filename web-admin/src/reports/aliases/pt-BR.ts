import type { en } from "./en.ts";

export const ptBR: typeof en = {
  title: "Apelidos",
  why: "Mostre várias grafias de uma origem ou campanha como uma só, inclusive nos números passados. Maiúsculas nunca importam, e facebook, fb, instagram e ig já são a origem meta.",
  create: "Novo apelido",
  none: "Nenhum apelido ainda",
  name: "Exibido como",
  of: "Tipo",
  SOURCE: "Origem",
  CAMPAIGN: "Campanha",
  spellings: "Outras grafias",
  spellingsWhy: "Uma por linha, como aparece nos seus links ou na plataforma de anúncios.",
  deleteWhy: "As grafias voltam a ter linhas próprias. Nenhum número se perde.",
};
